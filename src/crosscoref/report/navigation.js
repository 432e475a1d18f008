// The address holds all that is chosen, and the page is drawn from that alone.
const UNCHOSEN = { cluster: "", development: "", doc: "", mention: "", sentence: "", all: "" };
const BLANK = { story: "", page: "", ...UNCHOSEN, q: "", type: "", singletons: "", pane: "" };
const PAGES = new Map([["", "Chronology"], ["story", "Chronology"], ["articles", "Articles"], ["timeline", "Timeline"], ["results", "Results"]]);
const drawnFor = new Map(); // list -> what it was last drawn from
let views = {}; // depth in the history -> scroll positions and focus on leaving
let state, depth = history.state?.depth ?? 0, unmarked;
let typing, typed = false, returning = false;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(Object.keys(BLANK).map((name) => [name, given.get(name) ?? ""]));
  if (!PAGES.has(state.page) || (state.story && !index.stories.some(({ name }) => name === state.story))) state = { ...BLANK };
  if (!state.page && (state.cluster || state.doc)) state.page = "articles";
  if (![...$("type").options].some((option) => option.value === state.type)) state.type = "";
  clearTimeout(typing);
  $("search").value = state.q;
  $("type").value = state.type;
  $("singletons").checked = Boolean(state.singletons);
}

// A list keeps its place for as long as its inputs stay the same.
function redraw(id, inputs, draw, force = false) {
  const key = JSON.stringify(inputs), list = $(id), same = drawnFor.get(id) === key;
  if (same && !force) return;
  const [length, top] = same ? [list.childElementCount, list.parentElement.scrollTop] : [0, 0];
  drawnFor.set(id, key);
  list.replaceChildren();
  draw(list);
  scrollBack(list, length, top);
}

function scrollBack(list, length, top) {
  for (let more; list.childElementCount < length && (more = list.querySelector('[data-key="more"]'));) more.click();
  list.parentElement.scrollTop = top;
}

// What the state names. A page that lacks its subject gives way to another.
function chosen(numbers) {
  const named = index.stories.findIndex((story) => story.name === state.story);
  const number = named < 0 ? numbers[0] : named, story = number === undefined ? null : load(number);
  const find = (items, wanted) => items?.find(({ id }) => id === wanted);
  const cluster = find(story?.clusters, state.cluster), doc = find(story?.documents, state.doc);
  if (state.page === "results" && !searching()) state.page = cluster ? "articles" : "";
  if (state.page === "timeline" && cluster?.kind !== "entity") state.page = "articles";
  if (!story && state.page !== "results") state.page = "";
  if (!state.page && index.stories.length === 1 && story) state.page = "story";
  if (story && state.page && state.page !== "results") state.story = story.name;
  const at = (spans, position) => spans?.find((span) => String(span.position) === position);
  const target = state.page === "articles" ? at(doc?.mentions, state.mention) ?? at(doc?.sentences, state.sentence) : null;
  return { story, cluster, target, development: find(story?.developments, state.development) };
}

function render() {
  const numbers = storiesMatching(state.q), { story, cluster, target, development } = chosen(numbers);
  const { page, q, type, singletons, all } = state, number = story?.number;
  const parts = () => (cluster ? partsOf(story, cluster.id) : []); // may parse many stories
  const targetElement = () => target && [...$("documents").querySelectorAll(target.cluster ? ITEMS : "[data-sentence]")]
    .find(({ dataset }) => (dataset.key ?? dataset.sentence) === keyOf(target));
  const current = page === "results" || !page ? index.stories.findIndex(({ name }) => name === state.story) : number;
  const wasUnmarked = unmarked;
  unmarked = cluster && !marked(cluster) ? cluster.id : null; // it is marked only while it is chosen

  $("app").classList.toggle("chronology", inChronology());
  redraw("stories", [q], (list) => drawStories(list, numbers, current), numbers.includes(current) && !itemIn($("stories"), story.name));
  if (!inChronology()) {
    const stories = () => (page === "results" ? numbers.map(load) : [story]);
    redraw("clusters", [page === "results" || number, q, type, singletons], (list) => drawClusters(list, stories()));
  }
  const [title, inputs, draw] = {
    "": () => ["What happened", [q], (list) => drawFront(list, numbers)],
    story: () => [story.title, [number, all], (list) => drawChronology(list, story)],
    articles: () => [story.title, [number, q, type, singletons], (list) => drawDocuments(list, story, target)],
    timeline: () => [`${cluster.label}: timeline`, [cluster.id, all], (list) => drawTimeline(list, parts())],
    results: () => [`Search: ${q}`, [q], (list) => drawResults(list, numbers.map(load))],
  }[page]();
  redraw("documents", [page, ...inputs], draw, page === "articles" && (unmarked !== wasUnmarked || (target && !targetElement())));
  redraw("detail", [development?.id ?? cluster?.id ?? inChronology(), Boolean(development)],
    (list) => (development ? drawEvidence(list, development) : drawDetail(list, parts())));

  $("title").textContent = title;
  document.title = joined(page === "articles" && cluster?.label, page && title, "crosscoref");
  const pane = lists.find((list) => list.id === state.pane && list.offsetParent) ?? $("documents");
  for (const list of lists) list.parentElement.classList.toggle("front", list === pane);
  $("tabs").querySelector("[value=documents]").textContent = PAGES.get(page);
  const flag = (selector, test) => document.querySelectorAll(selector).forEach((e) => e.setAttribute("aria-current", test(e)));
  flag("#tabs button", (button) => button.value === pane.id);
  flag("#views button", (button) => (button.value === "story") === inChronology());
  flag("[data-story]", (button) => Number(button.dataset.story) === current);
  flag("[data-cluster]", (element) => element.dataset.cluster === state.cluster);
  flag("[data-development]", (element) => element.dataset.development === development?.id);
  flag("#detail .row", (button) => Boolean(target) && button.dataset.key === keyOf(target.sentence ?? target));
  document.querySelector(".target")?.classList.remove("target");
  const element = targetElement();
  element?.classList.add("target");
  if (element && !target.cluster) element.tabIndex = -1;
  highlightQuery();
  tabStops();
}

function reveal() {
  for (const list of lists.filter((list) => list.id !== "detail")) {
    const element = chosenIn(list);
    if (!element) continue;
    const box = element.getBoundingClientRect(), pane = list.parentElement.getBoundingClientRect();
    if (box.bottom < pane.top + 10 || box.top > pane.bottom - 20) element.scrollIntoView({ block: "center" });
  }
}

function leave() {
  const focused = document.activeElement;
  views[depth] = {
    tops: lists.map((list) => list.parentElement.scrollTop),
    lengths: lists.map((list) => list.childElementCount),
    list: focused.closest(".list")?.id,
    key: focused.dataset.key,
    address: address(),
  };
}

// Returns to where this entry of the history was left, or else to what is chosen.
function arrive() {
  readAddress();
  render();
  const view = views[depth];
  if (view?.address !== address()) return reveal();
  lists.forEach((list, n) => scrollBack(list, view.lengths[n], view.tops[n]));
  if (view.list) itemIn($(view.list), view.key)?.focus({ preventScroll: true });
}

const address = () => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

// Each step is an entry in the browser's history, unless it replaces the last.
function go(changes, focus = null, replace = false) {
  const before = address();
  leave();
  state = { ...state, ...changes };
  typed = false;
  render();
  if (replace || address() === before) history.replaceState({ depth }, "", address());
  else history.pushState({ depth: ++depth }, "", address());
  reveal();
  if (focus) ($(focus).querySelector(".target") ?? $(focus).querySelector(ITEMS))?.focus({ preventScroll: true });
}

function back() {
  if (returning) return;
  returning = depth > 0;
  if (returning) {
    history.back();
    setTimeout(() => (returning = false), 1000); // a long history loses its first entries
  }
  // A copied link has no step before it, so Esc takes its choices off instead.
  else if (state.doc || state.page === "timeline") go({ doc: "", mention: "", sentence: "", page: "articles", pane: "detail" }, "detail", true);
  else if (state.cluster || state.development) go({ ...UNCHOSEN, pane: "" }, null, true);
}

function readForm() {
  clearTimeout(typing);
  const q = $("search").value, type = $("type").value, changes = { q, type, singletons: $("singletons").checked ? "1" : "" };
  const retyped = q !== state.q, { cluster } = chosen(storiesMatching(state.q));
  if (retyped && words(q).length) Object.assign(changes, { page: "results", pane: "documents" });
  if (type !== state.type) Object.assign(changes, { pane: "clusters" }, cluster && !ofType(cluster, type) ? UNCHOSEN : {});
  go(changes, null, retyped && typed); // a query is one step, however it was typed
  typed = retyped;
}

addEventListener("popstate", () => {
  leave();
  if (history.state) depth = history.state.depth;
  else history.replaceState({ depth: ++depth }, ""); // the address was edited by hand
  typed = returning = false;
  arrive();
});

// Places outlast a reload, unless the browser allows no storage.
try {
  if (history.state) views = JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}");
  sessionStorage.removeItem(location.pathname);
  addEventListener("pagehide", () => {
    leave();
    sessionStorage.setItem(location.pathname, JSON.stringify(views));
  });
} catch {}

document.addEventListener("keydown", (event) => {
  const inSearch = event.target === $("search");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !inSearch) $("search").focus();
  else if (event.key === "Escape" && !(inSearch && $("search").value)) back();
  else if (event.key === "Enter" && inSearch) {
    if ($("search").value !== state.q) readForm();
    else if (searching()) go({ page: "results", pane: "documents" });
    $("documents").querySelector(ITEMS)?.focus();
  } else return;
  event.preventDefault();
});

$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(readForm, 150);
};
$("type").onchange = $("singletons").onchange = readForm;
for (const button of $("tabs").children) button.onclick = () => go({ pane: button.value });
for (const button of $("views").children) {
  button.onclick = () => openStory(state.story, state.story || button.value === "articles" ? button.value : "");
}
history.replaceState({ depth }, ""); // or a return to this entry would look like a new address
drawHeader();
arrive();
