// The address holds all that is chosen, and the page is drawn from that alone.
const UNCHOSEN = { cluster: "", doc: "", mention: "", page: "" };
const BLANK = { story: "", ...UNCHOSEN, q: "", type: "", singletons: "", pane: "" };
const drawnFor = new Map(); // list -> what it was last drawn from
const views = new Map(); // depth in the history -> scroll positions and focus on leaving
let state, depth = history.state?.depth ?? 0;
let typing, typed = false, returning = false;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(Object.keys(BLANK).map((name) => [name, given.get(name) ?? ""]));
  if (![...$("type").options].some((option) => option.value === state.type)) state.type = "";
  clearTimeout(typing);
  $("search").value = state.q;
  $("type").value = state.type;
  $("singletons").checked = Boolean(state.singletons);
}

// A list keeps its place and its focus for as long as its inputs stay the same.
function redraw(id, inputs, draw, force = false) {
  const key = JSON.stringify(inputs), list = $(id);
  if (drawnFor.get(id) === key && !force) return;
  drawnFor.set(id, key);
  list.replaceChildren();
  list.parentElement.scrollTop = 0;
  draw(list);
}

function render() {
  const { q, type, singletons } = state, numbers = storiesMatching(q);
  const named = index.stories.findIndex((story) => story.name === state.story);
  const number = named < 0 ? numbers[0] : named, story = number === undefined ? null : load(number);
  state.story = story?.name ?? "";
  const cluster = story?.clusters.find(({ id }) => id === state.cluster);
  const parts = () => (cluster ? partsOf(story, cluster.id) : []); // may parse many stories
  const onPage = state.page === "timeline" && cluster?.kind === "entity";
  const target = onPage ? null : story?.documents.find((doc) => doc.id === state.doc)?.mentions[state.mention || NaN];
  const targetMark = () => target && itemIn($("documents"), keyOf(target));

  redraw("stories", [q], (list) => drawStories(list, numbers, number),
    numbers.includes(number) && !itemIn($("stories"), state.story));
  redraw("clusters", [number, q, type, singletons], (list) => story && drawClusters(list, story));
  if (onPage) redraw("documents", [cluster.id], (list) => drawTimeline(list, parts()));
  else redraw("documents", [number, q, type, singletons], (list) => story && drawDocuments(list, story, target), target && !targetMark());
  redraw("detail", [cluster?.id], (list) => drawDetail(list, parts()));

  $("title").textContent = onPage ? `${cluster.label}: timeline` : story?.title ?? "";
  document.title = joined(cluster?.label, story?.title, "crosscoref");
  const pane = lists.find((list) => list.id === state.pane) ?? $("documents");
  for (const list of lists) list.parentElement.classList.toggle("front", list === pane);
  const flag = (selector, test) => document.querySelectorAll(selector).forEach((e) => e.setAttribute("aria-current", test(e)));
  flag("#tabs button", (button) => button.value === pane.id);
  flag("[data-story]", (button) => Number(button.dataset.story) === number);
  flag("[data-cluster]", (element) => element.dataset.cluster === state.cluster);
  flag("#detail .row", (button) => Boolean(target) && button.dataset.key === keyOf(target));
  document.querySelector(".target")?.classList.remove("target");
  targetMark()?.classList.add("target");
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
  views.set(depth, {
    tops: lists.map((list) => list.parentElement.scrollTop),
    lengths: lists.map((list) => list.childElementCount),
    list: focused.closest(".list"),
    key: focused.dataset.key,
  });
}

function restore({ tops, lengths, list: focused, key }) {
  lists.forEach((list, n) => {
    while (list.childElementCount < lengths[n] && list.lastElementChild?.dataset.key === "more") list.lastElementChild.click();
    list.parentElement.scrollTop = tops[n];
  });
  if (focused) itemIn(focused, key)?.focus();
}

// Each step is an entry in the browser's history, unless it replaces the last.
function go(changes, focus = null, replace = false) {
  const address = () => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
  const before = address();
  leave();
  state = { ...state, ...changes };
  typed = false;
  render();
  if (replace || address() === before) history.replaceState({ depth }, "", address());
  else history.pushState({ depth: ++depth }, "", address());
  reveal();
  if (focus) ($(focus).querySelector(".target") ?? $(focus).querySelector(ITEMS))?.focus();
}

function back() {
  if (returning) return;
  returning = depth > 0;
  if (returning) history.back();
  // A copied link has no step before it, so Esc takes its choices off instead.
  else if (state.doc || state.page) go({ ...UNCHOSEN, cluster: state.cluster, pane: "detail" }, "detail", true);
  else if (state.cluster) go({ ...UNCHOSEN, pane: "" }, null, true);
}

function readForm() {
  clearTimeout(typing);
  const q = $("search").value, changes = { q, type: $("type").value, singletons: $("singletons").checked ? "1" : "" };
  const retyped = q !== state.q;
  if (retyped) {
    const stays = storiesMatching(q).some((number) => index.stories[number].name === state.story);
    Object.assign(changes, { pane: "stories" }, stays ? {} : { ...UNCHOSEN, story: "" });
  }
  go(changes, null, retyped && typed); // a query is one step, however it was typed
  typed = retyped;
}

addEventListener("popstate", () => {
  leave();
  if (history.state) depth = history.state.depth;
  else {
    views.delete(++depth); // the address was edited by hand
    history.replaceState({ depth }, "");
  }
  typed = returning = false;
  readAddress();
  render();
  if (views.has(depth)) restore(views.get(depth));
  else reveal();
});

document.addEventListener("keydown", (event) => {
  const inSearch = event.target === $("search");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !inSearch) $("search").focus();
  else if (event.key === "Escape" && !(inSearch && $("search").value)) back();
  else if (event.key === "Enter" && inSearch) {
    if ($("search").value !== state.q) readForm();
    ($("clusters").querySelector(ITEMS) ?? $("stories").querySelector(ITEMS))?.focus();
  } else return;
  event.preventDefault();
});

$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(readForm, 150);
};
$("type").onchange = $("singletons").onchange = readForm;
for (const button of $("tabs").children) button.onclick = () => go({ pane: button.value });
drawHeader();
readAddress();
render();
reveal();
