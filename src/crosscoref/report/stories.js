// The header, and the panes of stories, clusters and documents.
const PAGE = 20; // documents
const TYPE_NAMES = { person: "People", organization: "Organizations", place: "Places", time: "Times", amount: "Amounts", other: "Other entities" };

function drawHeader() {
  const types = Object.entries(TYPE_NAMES).filter(([type]) => index.types.includes(type));
  const choices = [["", "All clusters"], ["event", "Events"], ["entity", "Entities"], ...types];
  $("type").append(...choices.map(([value, name]) => new Option(name, value)));
  const coloured = ["person", "organization", "place"].filter((type) => index.types.includes(type));
  $("legend").append(
    make("span", "event", "event"),
    ...coloured.map((type) => make("span", `entity ${type}`, type)),
    index.types.length ? make("span", "entity other", "other entity") : make("span", "entity", "entity"),
    make("span", "entity other weak", "weak link"),
  );
}

function drawStories(list, numbers, current) {
  $("count").textContent = counted(numbers.length, "story", "stories");
  fill(list, numbers, 100, (number) => {
    const { name, title, size, first, last } = index.stories[number];
    const button = row(name, () => go({ ...UNCHOSEN, story: name, pane: "documents" }), title,
      note(period(first, last), counted(size, "document")));
    button.dataset.story = number;
    button.title = name;
    return button;
  }, "No story has all these words.", numbers.indexOf(current));
}

const searching = () => words(state.q).length > 0;
const ofType = (cluster) => ["", cluster.kind, cluster.type].includes(state.type);
const recurs = (cluster) => state.singletons || cluster.mentions.length > 1 || shared.has(cluster.id);
const listed = (cluster) => ofType(cluster) && (searching() ? clusterMatches(cluster, state.q) : recurs(cluster));
const marked = (cluster) => cluster.id === state.cluster || (ofType(cluster) && recurs(cluster)) || listed(cluster);
const doubt = (event) => event.status !== "stated" && event.status;
const participants = (event) =>
  [...new Set(event.roles.filter(({ role }) => !(role in ROLE_NAMES)).map(({ entity }) => entity))].map(({ label }) => label).join(", ");

function drawClusters(list, story) {
  const clusters = story.clusters.filter(listed);
  fill(list, clusters, 100, (cluster) => {
    const documents = new Set(cluster.mentions.map((mention) => mention.doc)).size;
    const size = `${counted(cluster.mentions.length, "mention")}, ${counted(documents, "document")}`;
    const button = clusterRow(cluster, cluster.id, participants(cluster), cluster.date, doubt(cluster), size);
    button.dataset.cluster = cluster.id;
    return button;
  }, "No cluster of this story matches.", clusters.findIndex((cluster) => cluster.id === state.cluster));
}

function clusterRow(cluster, key, ...notes) {
  const choose = () => {
    const page = cluster.kind === "entity" ? state.page : ""; // from one timeline to the next
    go({ ...UNCHOSEN, story: storyOf(cluster).name, cluster: cluster.id, page, pane: "detail" }, "detail");
  };
  return row(key, choose, tinted("span", cluster, cluster.label), note(...notes));
}

function drawDocuments(list, story, target) {
  const wanted = words(state.q);
  const found = story.documents.filter((doc) => !wanted.length || hasAll(documentWords(doc), wanted));
  let documents = found.length ? found : story.documents;
  if (target && !documents.slice(0, PAGE).includes(target.doc)) {
    documents = [target.doc, ...documents.filter((doc) => doc !== target.doc)];
  }
  fill(list, documents, PAGE, (doc) => drawDocument(doc, target));
}

function drawDocument(doc, target) {
  const text = make("p", "text");
  // Where mentions overlap, each character belongs to the one jumped to, or else to the shortest.
  const owner = new Array(doc.text.length).fill(null);
  const size = (m) => (m.doc.id === target?.doc.id && m.position === target.position ? 0 : m.end - m.start);
  const mentions = doc.mentions.filter((m) => marked(m.cluster)).sort((a, b) => size(b) - size(a));
  for (const m of mentions) owner.fill(m, m.start, m.end);
  for (let start = 0, end = 1; start < owner.length; end++) {
    if (end < owner.length && owner[end] === owner[start]) continue;
    const piece = doc.text.slice(start, end);
    text.append(owner[start] ? drawMention(owner[start], piece) : piece);
    start = end;
  }
  return make("article", "", make("h3", "", doc.id), note(doc.date, doc.original && `copy of ${doc.original}`), text);
}

const placeOf = ({ story, doc, position, cluster }) =>
  ({ story: story.name, cluster: cluster.id, doc: doc.id, mention: String(position), page: "" });
const keyOf = (mention) => `${mention.doc.id}/${mention.position}`;

function markOf(mention, text = wording(mention)) {
  const mark = tinted("mark", mention.cluster, text);
  mark.classList.toggle("weak", isWeak(mention));
  return mark;
}

function drawMention(mention, text) {
  const { cluster, link } = mention;
  const mark = item(markOf(mention, text), keyOf(mention), () => go({ ...placeOf(mention), pane: "detail" }, "detail"));
  mark.dataset.cluster = cluster.id;
  mark.setAttribute("role", "button");
  mark.title = joined(cluster.label, cluster.type ?? cluster.kind, doubt(cluster), link !== null && `link score ${link}`);
  return mark;
}

// Underlines the query's words without touching the elements.
function highlightQuery() {
  const wanted = state.page ? [] : words(state.q), ranges = [];
  const walker = document.createTreeWalker($("documents"), NodeFilter.SHOW_TEXT);
  for (let node; wanted.length && (node = walker.nextNode());) {
    for (const { 0: token, index: at } of node.data.matchAll(/[\p{L}\p{N}]\S*(?<=[\p{L}\p{N}])|[\p{L}\p{N}]/gu)) {
      if (!wanted.some((word) => hasAll(searchable(token), [word]))) continue;
      ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + token.length }));
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}
