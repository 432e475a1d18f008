// The stories, each parsed when it is first needed, and search over them.
const $ = (id) => document.getElementById(id);
const index = JSON.parse($("index").textContent);
const shared = new Map(Object.entries(index.shared)); // cluster's id -> numbers of its stories
const loaded = new Map();
const haystacks = new Map();

function load(number) {
  if (loaded.has(number)) return loaded.get(number);
  const story = { ...index.stories[number], number, ...JSON.parse($(`story-${number}`).textContent) };
  for (const cluster of story.clusters) {
    cluster.mentions = [];
    cluster.roles = (cluster.roles ?? []).map(([role, n]) => ({ role, entity: story.clusters[n] }));
  }
  for (const doc of story.documents) {
    const unit = unitsOf(doc.text);
    doc.mentions = doc.mentions.map(([start, end, n, link, quote], position) => {
      const cluster = story.clusters[n];
      const mention = { story, doc, position, cluster, link, start: unit(start), end: unit(end) };
      cluster.mentions.push(mention);
      if (quote) cluster.example = { mention, from: unit(quote[0]), to: unit(quote[1]) };
      return mention;
    });
  }
  if (loaded.size > 20) loaded.clear();
  loaded.set(number, story);
  return story;
}

// Offsets count code points, and JavaScript's strings do not.
function unitsOf(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

const wording = (mention) => mention.doc.text.slice(mention.start, mention.end);
const storyOf = (cluster) => cluster.mentions[0].story;
const isWeak = (mention) => mention.link !== null && mention.link < index.weak;

// A cluster in each of its stories, this one first.
function partsOf(story, id) {
  const others = (shared.get(id) ?? []).filter((n) => n !== story.number).map(load);
  return [story, ...others].flatMap((home) => home.clusters.filter((cluster) => cluster.id === id));
}

const documentWords = (doc) => (doc.words ??= searchable(doc.id, doc.text));
const clusterWords = (c) => (c.words ??= searchable(c.label, c.mentions.map(wording).join(" ")));
const clusterMatches = (cluster, query) => cluster.id === query.trim() || hasAll(clusterWords(cluster), words(query));

function storiesMatching(query) {
  const wanted = words(query);
  return [...index.stories.keys()].filter((number) => {
    if (!wanted.length) return true;
    if (!haystacks.has(number)) {
      const { name, title, documents, clusters } = load(number);
      const texts = [searchable(name, title), ...documents.map(documentWords), ...clusters.map(clusterWords)];
      haystacks.set(number, { texts, ids: clusters.map((cluster) => cluster.id) });
    }
    const { texts, ids } = haystacks.get(number);
    return ids.includes(query.trim()) || texts.some((text) => hasAll(text, wanted));
  });
}
