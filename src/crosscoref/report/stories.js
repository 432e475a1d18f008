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
    make("span", "entity other weak", "unsure link"),
  );
}

const openStory = (story, page) => go({ ...UNCHOSEN, story, page, pane: "documents" });

function drawStories(list, numbers, current) {
  $("count").textContent = counted(numbers.length, "story", "stories");
  fill(list, numbers, 100, (number) => {
    const { name, title, size, first, last } = index.stories[number];
    const button = row(name, () => openStory(name, inChronology() ? "story" : "articles"), title,
      note(period(first, last), counted(size, "document")));
    button.dataset.story = number;
    button.title = name;
    return button;
  }, "No story has all these words.", numbers.indexOf(current));
}

const searching = () => words(state.q).length > 0;
const ofType = (cluster, type = state.type) => ["", cluster.kind, cluster.type].includes(type);
const recurs = (cluster) => Boolean(state.singletons) || cluster.mentions.length > 1 || shared.has(cluster.id);
const marked = (cluster) => ofType(cluster) && recurs(cluster);
const doubt = (event) => event.status !== "stated" && event.status;
const participants = (event) =>
  [...new Set(event.roles.filter(({ role }) => /^(arg|participant)/.test(role)).map(({ entity }) => entity))].map(({ label }) => label).join(", ");

// Those of one type are listed with the named first. A search lists singletons too.
function drawClusters(list, stories) {
  const wanted = words(state.q), seen = new Set();
  const all = stories.flatMap((story) => story.clusters).filter((c) => ofType(c) && !seen.has(c.id) && seen.add(c.id));
  const clusters = all.filter((c) => (wanted.length ? clusterMatches(c, state.q, wanted) : recurs(c)));
  const named = (c) => Boolean(state.type === c.type && c.names);
  clusters.sort((a, b) => named(b) - named(a) || b.mentions.length - a.mentions.length);
  const hidden = wanted.length ? 0 : all.length - clusters.length;
  if (hidden) list.append(make("p", "quiet", `${counted(hidden, "singleton")} hidden: mentioned only once.`));
  fill(list, clusters, 100, (cluster) => {
    const documents = new Set(cluster.mentions.map((mention) => mention.doc)).size;
    const size = `${counted(cluster.mentions.length, "mention")}, ${counted(documents, "document")}`;
    const button = clusterRow(cluster, cluster.id, participants(cluster), cluster.date, doubt(cluster), size);
    button.dataset.cluster = cluster.id;
    return button;
  }, hidden ? "" : "No cluster matches.", clusters.findIndex((cluster) => cluster.id === state.cluster));
}

function clusterRow(cluster, key, ...notes) {
  const choose = () => {
    // From one timeline to the next.
    const page = state.page === "timeline" && cluster.kind === "event" ? "articles" : state.page;
    go({ ...UNCHOSEN, story: cluster.story.name, cluster: cluster.id, page, pane: "detail" }, "detail");
  };
  return row(key, choose, tinted("span", cluster, cluster.label), note(...notes));
}

function drawDocuments(list, story, target) {
  const wanted = words(state.q);
  const found = story.documents.filter((doc) => !wanted.length || doc === target?.doc || documentMatches(doc, state.q, wanted));
  const documents = found.length ? found : story.documents;
  fill(list, documents, PAGE, (doc) => drawDocument(doc, target), "", documents.indexOf(target?.doc));
}

function drawDocument(doc, target) {
  const text = make("p", "text");
  // Where mentions overlap, each character belongs to the one jumped to, or else to the shortest.
  const size = (m) => (m === target ? 0 : m.end - m.start);
  let open = []; // a mention may run on into the next sentence
  doc.sentences.forEach((sentence, n) => {
    open = [...open.filter(({ end }) => end > sentence.start), ...sentence.mentions];
    const mentions = open.filter(({ cluster }) => marked(cluster) || cluster.id === state.cluster).sort((a, b) => size(b) - size(a));
    const element = make("span", "", ...pieces(sentence, mentions, drawMention));
    element.dataset.sentence = keyOf(sentence);
    text.append(doc.text.slice(doc.sentences[n - 1]?.end, sentence.start), element);
  });
  return make("article", "", make("h3", "", doc.id), note(doc.date, doc.original && `copy of ${doc.original}`), text);
}

// A sentence as plain text and marks. A later mention covers an earlier one.
function pieces({ doc, start: from, end: to }, mentions, draw) {
  const owner = new Array(to - from).fill(null), found = [];
  for (const m of mentions) if (m.end > from) owner.fill(m, Math.max(m.start - from, 0), m.end - from);
  for (let start = 0, end = 1; start < owner.length; end++) {
    if (end < owner.length && owner[end] === owner[start]) continue;
    const piece = doc.text.slice(from + start, from + end);
    found.push(owner[start] ? draw(owner[start], piece) : piece);
    start = end;
  }
  return found;
}

// A span is a mention, which has a cluster, or a sentence.
const keyOf = (span) => `${span.doc.id}/${span.cluster ? "" : "s"}${span.position}`;
const placeOf = ({ doc, position, cluster }) => ({
  story: doc.story.name, page: "articles", doc: doc.id, mention: "", sentence: "",
  ...(cluster ? { cluster: cluster.id, development: "", mention: String(position) } : { sentence: String(position) }),
});
const jumpTo = (span, also) => go({ ...also, ...placeOf(span), pane: "documents" }, "documents");
const articleOf = (doc) => doc.headline ?? doc.id;

// A whole sentence, under its article's headline and date unless the row before has said those.
function quoteRow(sentence, mentions, action, previous = null, ...notes) {
  const { doc } = sentence, about = note(doc.date, doc.headline && doc.id, doc.original && `copy of ${doc.original}`, ...notes);
  const source = doc === previous?.doc ? "" : make("span", "source", make("b", "", articleOf(doc)), about);
  const weak = mentions.some(isWeak) ? note("unsure link") : "";
  return row(keyOf(sentence), action, source, make("span", "quote", ...pieces(sentence, mentions, markOf)), weak);
}

function markOf(mention, text) {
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
