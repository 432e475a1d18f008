// Draws the whole page from the address, and follows links.
const STORY_PAGES = new Map([
  ["story", storyPage],
  ["articles", articlesPage],
  ["article", articlePage],
  ["clusters", clustersPage],
  ["timeline", timelinePage],
]);

// An address that names nothing opens the front page.
function view() {
  const story = withId(stories, state.story);
  if (state.results && state.q) return resultsPage();
  if (state.page === "stories") return storiesPage();
  if (story && STORY_PAGES.has(state.page)) return STORY_PAGES.get(state.page)(story);
  return stories.length === 1 ? storyPage(stories[0]) : frontPage();
}

// Loads what the address needs, and draws it. False if the address has changed again meanwhile.
async function show() {
  readAddress();
  const shown = state;
  if ($("search").value !== (state.q ?? "")) $("search").value = state.q ?? "";
  $("main").ariaBusy = "true";
  const [story, chosenStory] = [withId(stories, state.story), withId(stories, state.in)];
  const needed = chosenStory ? [chosenStory, ...homesOf(chosenStory, state.cluster)] : [];
  if (story && !["story", "articles"].includes(state.page)) needed.push(...homesOf(story, state.entity), story);
  const [results] = await Promise.all([state.q ? search(state.q) : null, ...needed.map(loadContent)]);
  if (state !== shown) return false;
  found = results;
  draw();
  $("main").ariaBusy = "false";
  return true;
}

function draw() {
  const sources = chosenSources();
  $("main").replaceChildren(make("div", "", view()));
  $("sources").replaceChildren(make("div", "", sources ?? noSources()));
  document.body.classList.toggle("chosen", Boolean(sources));
  document.title = `${$("main").querySelector("h1").textContent} · crosscoref`;

  // The list of stories never changes, so only its mark moves.
  $("stories").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const ownRow = !state.results && storyRows[withId(stories, state.story)?.number];
  if (ownRow) current(ownRow, true).scrollIntoView({ block: "nearest" });
  highlightQuery();
  setTabStops();
}

// After Back, a reload, or an address that was pasted.
async function arrive() {
  const remembered = history.state;
  clearTimeout(typing);
  if (!(await show())) return;
  if (remembered) return returnTo(remembered);
  scrollTo(0, 0);
  $("sources").scrollTop = 0;
  reveal();
  focus(chosenIn($("main")));
}

// Follows a link.
async function go(href, { replace = false, keepFocus = false, fromTop = false } = {}) {
  const before = state;
  const left = place();
  const chosenRow = $("main").querySelector(".row[aria-current]");
  const ofChosenRow = chosenRow && place(leadOf(chosenRow));
  const changed = (...names) => names.some((name) => before[name] !== state[name]);
  clearTimeout(typing);
  rememberPlace();
  if (replace || href === (location.hash || "#")) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  if (!(await show())) return;

  const newView = fromTop || changed("page", "story", "article", "entity", "results", "q");
  const newChoice = changed("development", "cluster", "in", "at");
  scrollTo(0, newView ? 0 : left.top);
  $("sources").scrollTop = changed("development", "cluster", "in") ? 0 : left.sourcesTop;
  if (newView || newChoice) reveal();
  if (keepFocus) return;
  if (newView || (newChoice && chosenIn($("main")))) focus(chosenIn($("main")));
  else if (before.in && !state.in && ofChosenRow) focus(linkAt(ofChosenRow)); // the sources were closed
  else focus(linkAt(left)); // after "Show more", this is on the first new row
}

// The results cover the view, which is still in the address, and comes back when the box is cleared.
function searchTyped() {
  const q = $("search").value;
  const lengths = { clustersFound: "", storiesFound: "", sentencesFound: "", articlesFound: "" };
  const href = amended({ ...lengths, q, results: q.trim() && "1" });
  // A query is one step in the history, however it was typed.
  return go(href, { replace: Boolean(state.results && q), keepFocus: true });
}

function clicked(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const selecting = !getSelection().isCollapsed;
  const anchor = event.target.closest("a") ?? (!selecting && event.target.closest(".row")?.querySelector(".open"));
  const href = anchor && anchor.getAttribute("href");
  if (!href || !href.startsWith("#")) return;
  event.preventDefault();
  anchor.focus({ preventScroll: true });
  go(href, { fromTop: Boolean(anchor.closest("header, nav")) });
}

let typing;
$("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(searchTyped, 250);
});
document.addEventListener("click", clicked);
addEventListener("popstate", arrive);

const storyRows = stories.map(storyRow);
$("stories").append(make("div", "", make("h2", "", counted(stories.length, "story", "stories")), storyRows));
arrive();
