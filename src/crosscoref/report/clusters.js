"use strict";
// Users' text only ever enters the page through text nodes.
const $ = (id) => document.getElementById(id);
const index = JSON.parse($("index").textContent);
const state = { story: 0, cluster: null, origin: null };
const loaded = new Map();
const searchable = new Map();

function load(number) {
  if (!loaded.has(number)) {
    const story = JSON.parse($(`story-${number}`).textContent);
    // Offsets count code points, and JavaScript's strings do not.
    for (const doc of story.documents) doc.chars = Array.from(doc.text);
    if (loaded.size > 20) loaded.clear();
    loaded.set(number, story);
  }
  return loaded.get(number);
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function row(action, current, ...children) {
  const button = make("button", "row", ...children);
  button.onclick = action;
  button.setAttribute("aria-current", current);
  return button;
}

const counted = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const slice = (doc, start, end) => doc.chars.slice(Math.max(start, 0), end).join("");
const folded = (text) => text.toLowerCase().replace(/\s+/g, " ");
const query = () => folded($("search").value.trim());

// Long lists grow a page at a time.
function fill(parent, items, size, draw, from = 0) {
  const drawn = items.slice(from, from + size).map(draw);
  parent.append(...drawn);
  if (!items.length) parent.append(make("p", "quiet", "Nothing here."));
  if (from + size < items.length) {
    const more = row(() => {
      more.remove();
      const [first] = fill(parent, items, size, draw, from + size);
      (first.querySelector("[role=button]") || first).focus();
    }, false, `Show more (${(items.length - from - size).toLocaleString("en")} left)`);
    parent.append(more);
  }
  return drawn;
}

function storyHas(number, wanted) {
  if (!searchable.has(number)) {
    const { documents } = JSON.parse($(`story-${number}`).textContent);
    searchable.set(number, folded(documents.map((doc) => `${doc.id} ${doc.text}`).join(" ")));
  }
  return searchable.get(number).includes(wanted) || folded(index.stories[number].name).includes(wanted);
}

function drawStories() {
  const wanted = query();
  const numbers = [...index.stories.keys()].filter((n) => !wanted || storyHas(n, wanted));
  if (numbers.length && !numbers.includes(state.story)) state.story = numbers[0];
  $("count").textContent = counted(numbers.length, "story", "stories");
  $("stories").replaceChildren();
  fill($("stories"), numbers, 100, (number) => {
    const { title, name, size } = index.stories[number];
    const button = row(() => openStory(number), number === state.story, title,
      make("span", "quiet", `${name}, ${counted(size, "document")}`));
    button.dataset.story = number;
    return button;
  });
  openStory(numbers.length ? state.story : null);
}

function openStory(number, first = null) {
  for (const id of ["title", "clusters", "documents"]) $(id).replaceChildren();
  if (number === null) return;
  state.story = number;
  for (const button of document.querySelectorAll("[data-story]")) {
    button.setAttribute("aria-current", Number(button.dataset.story) === number);
  }
  const story = load(number), wanted = query(), matching = new Set();
  for (const doc of wanted ? story.documents : []) {
    for (const [start, end, n] of doc.mentions) {
      if (folded(slice(doc, start, end)).includes(wanted)) matching.add(story.clusters[n]);
    }
  }
  $("title").textContent = index.stories[number].title;
  fill($("clusters"), story.clusters.filter((c) => (wanted ? matching.has(c) : shown(c))), 100, (c) => {
    const button = clusterRow(c, `${counted(c.size, "mention")}, ${counted(c.documents, "document")}`);
    button.dataset.cluster = c.id;
    return button;
  });
  let documents = story.documents.filter((doc) => folded(`${doc.id} ${doc.text}`).includes(wanted));
  if (!documents.length) documents = story.documents;
  if (first !== null) documents = [story.documents[first], ...documents.filter((doc) => doc !== story.documents[first])];
  fill($("documents"), documents, 20, (doc) => drawDocument(story, doc));
  $("documents").parentElement.scrollTop = 0;
  markCurrent();
}

const shown = (cluster) => cluster.size > 1 || cluster.id in index.shared || $("singletons").checked;

function clusterRow(cluster, note) {
  return row((event) => openCluster(cluster, event.currentTarget), false,
    make("span", cluster.kind, cluster.label), make("span", "quiet", note));
}

function drawDocument(story, doc) {
  const text = make("p", "text");
  // Where mentions overlap, each character belongs to the shortest.
  const owner = new Array(doc.chars.length).fill(null);
  const mentions = doc.mentions.filter((m) => shown(story.clusters[m[2]]));
  for (const m of mentions.sort((a, b) => b[1] - b[0] - (a[1] - a[0]))) owner.fill(m, m[0], m[1]);
  for (let start = 0, end = 1; start < owner.length; end++) {
    if (end < owner.length && owner[end] === owner[start]) continue;
    const mention = owner[start], words = slice(doc, start, end);
    text.append(mention ? drawMention(story.clusters[mention[2]], mention, words) : words);
    start = end;
  }
  // One tab stop a document; the arrows reach the rest.
  text.querySelector("[role=button]")?.setAttribute("tabindex", 0);
  return make("article", "", make("h3", "", doc.id), text);
}

function drawMention(cluster, [start, , , score], words) {
  const mark = make("mark", cluster.kind, words);
  Object.assign(mark.dataset, { cluster: cluster.id, start });
  mark.setAttribute("role", "button");
  mark.setAttribute("aria-current", cluster.id === state.cluster);
  mark.tabIndex = -1;
  mark.title = `${cluster.kind}: ${cluster.label}` + (score === null ? "" : ` (confidence ${score})`);
  mark.onclick = () => openCluster(cluster, mark);
  return mark;
}

function markCurrent() {
  for (const element of document.querySelectorAll("[data-cluster]")) {
    element.setAttribute("aria-current", element.dataset.cluster === state.cluster);
  }
}

function openCluster(cluster, origin) {
  state.cluster = cluster.id;
  if (!$("detail").contains(origin)) state.origin = origin;
  markCurrent();
  const found = [], homes = index.shared[cluster.id] || [state.story];
  for (const number of [state.story, ...homes.filter((n) => n !== state.story)]) {
    const story = load(number);
    story.documents.forEach((doc, position) => {
      for (const [start, end, n] of doc.mentions) {
        if (story.clusters[n].id !== cluster.id) continue;
        const parts = [slice(doc, start - 70, start), slice(doc, start, end), slice(doc, end, end + 70)];
        found.push({ number, position, start, parts, id: doc.id, cut: [start > 70, end + 70 < doc.chars.length] });
      }
    });
  }
  const detail = $("detail"), own = load(state.story).clusters;
  detail.replaceChildren(make("h3", "", make("span", cluster.kind, cluster.label), " ",
    make("span", "quiet", `${cluster.kind}, ${counted(found.length, "mention")}, ${counted(homes.length, "story", "stories")}`)));
  for (const [role, name] of [["who", "participant"], ["where", "place"], ["when", "time"]]) {
    for (const n of cluster[role] || []) {
      const filler = clusterRow(own[n], name), story = state.story;
      filler.addEventListener("click", () => story === state.story || openStory(story), { capture: true });
      detail.append(filler);
    }
  }
  detail.append(make("h2", "", "In context"));
  const [first] = fill(detail, found, 100, ({ number, position, start, parts, id, cut }) =>
    row(() => {
      openStory(number, position);
      $("documents").querySelector(`[data-start="${start}"]`)?.focus();
    }, false, (cut[0] ? "…" : "") + parts[0], make("mark", cluster.kind, parts[1]),
    parts[2] + (cut[1] ? "…" : ""), make("span", "quiet", id)));
  first.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (key === "/" && target !== $("search")) $("search").focus();
  else if (key === "Escape" && target !== $("search")) state.origin?.focus();
  else if ((key === "Enter" || key === " ") && target.matches("[role=button]")) target.click();
  else if (step && target.closest(".list")) {
    const items = [...target.closest(".list").querySelectorAll("button, [role=button]")];
    items[items.indexOf(target) + step]?.focus();
  } else return;
  event.preventDefault();
});

let typing;
$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(drawStories, 150);
};
$("singletons").onchange = drawStories;
$("detail").append(make("p", "quiet", "Choose a mention or a cluster."));
drawStories();
