// The stories, each parsed when it is first needed.
const $ = (id) => document.getElementById(id);
const index = JSON.parse($("index").textContent);
const shared = new Map(Object.entries(index.shared)); // cluster's id -> numbers of its stories
const loaded = new Map();

function load(number) {
  if (loaded.has(number)) return loaded.get(number);
  const story = { ...index.stories[number], number, ...JSON.parse($(`story-${number}`).textContent) };
  for (const cluster of story.clusters) {
    Object.assign(cluster, { story, mentions: [] });
    cluster.roles = (cluster.roles ?? []).map(([role, n]) => ({ role, entity: story.clusters[n] }));
  }
  story.byId = new Map(story.documents.map((doc) => [doc.id, doc]));
  for (const doc of story.documents) {
    const unit = unitsOf(doc.text);
    Object.assign(doc, { story, unit });
    doc.sentences = doc.sentences.map(([start, end], position) => ({ doc, position, start: unit(start), end: unit(end), mentions: [] }));
    doc.mentions = doc.mentions.map(([start, end, n, link], position) => {
      const mention = { doc, position, cluster: story.clusters[n], link, start: unit(start), end: unit(end) };
      mention.sentence = sentenceAt(doc, mention.start);
      mention.cluster.mentions.push(mention);
      mention.sentence.mentions.push(mention);
      return mention;
    });
  }
  const quote = ([id, start, end]) => {
    const doc = story.byId.get(id);
    return { ...sentenceAt(doc, doc.unit(start)), start: doc.unit(start), end: doc.unit(end) };
  };
  for (const d of story.developments) Object.assign(d, { story, quote: quote(d.quote), evidence: d.evidence.map(quote) });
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

function sentenceAt({ sentences }, offset) {
  let low = 0;
  for (let high = sentences.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (offset < sentences[middle].end) high = middle;
    else low = middle + 1;
  }
  return sentences[low];
}

const wording = (span) => span.doc.text.slice(span.start, span.end); // of a mention or a sentence
const isWeak = (mention) => mention.link !== null && mention.link < index.weak;

// A cluster in each of its stories, this one first.
function partsOf(story, id) {
  const others = (shared.get(id) ?? []).filter((n) => n !== story.number).map(load);
  return [story, ...others].flatMap((home) => home.clusters.filter((cluster) => cluster.id === id));
}
