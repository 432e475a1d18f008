// Search. A sentence also answers to the names of those that it mentions, or that its events involve.
const namesIn = (mentions) => [...new Set(mentions.flatMap(({ cluster }) => [cluster, ...cluster.roles.map(({ entity }) => entity)]))]
  .filter((cluster) => cluster.kind === "entity").flatMap((entity) => entity.names ?? entity.label).join(" ");
const documentWords = (doc) => (doc.words ??= searchable(doc.id, doc.text, namesIn(doc.mentions)));
const clusterWords = (c) => (c.words ??= searchable(c.label, c.mentions.map(wording).join(" ")));
const clusterMatches = (cluster, query, wanted) => cluster.id === query.trim() || hasAll(clusterWords(cluster), wanted);
const mentionsId = (span, query) => span.mentions.some(({ cluster }) => cluster.id === query.trim());
const documentMatches = (doc, query, wanted) => hasAll(documentWords(doc), wanted) || mentionsId(doc, query);

function storiesMatching(query) {
  const wanted = words(query);
  return [...index.stories.keys()].filter((number) => {
    if (!wanted.length) return true;
    const { name, title, documents, clusters } = load(number);
    return hasAll(searchable(name, title), wanted) || documents.some((doc) => documentMatches(doc, query, wanted))
      || clusters.some((cluster) => clusterMatches(cluster, query, wanted));
  });
}

// Of the documents that have all the words, the sentences that have most of them. Best first: the
// very phrase, whole words, beginnings of words, and then names that stand behind other words.
function sentencesMatching(stories, query) {
  const wanted = words(query), seen = new Set();
  const documents = stories.flatMap((story) => story.documents).filter((doc) => documentMatches(doc, query, wanted));
  const weights = new Map(stories.flatMap((story) => story.developments).map(({ quote, score }) => [keyOf(quote), score]));
  const ranked = documents.flatMap((doc) => doc.sentences).map((sentence) => {
    const own = (sentence.words ??= `${searchable(wording(sentence))} `);
    const behind = (sentence.names ??= searchable(namesIn(sentence.mentions)));
    const points = wanted.map((word) => (own.includes(` ${word} `) ? 3 : own.includes(` ${word}`) ? 2 : +behind.includes(` ${word}`)));
    const found = mentionsId(sentence, query) ? Infinity : points.filter(Boolean).length;
    const closeness = own.includes(` ${wanted.join(" ")} `) + points.reduce((a, b) => a + b, 0);
    return { sentence, found, merit: closeness + (weights.get(keyOf(sentence)) ?? 0) / 2 + 0.1 / (1 + sentence.position) };
  }).sort((a, b) => compare(b.found, a.found) || b.merit - a.merit);
  return ranked.filter(({ found }) => found === ranked[0].found).map(({ sentence }) => sentence)
    .filter((sentence) => !seen.has(sentence.words) && seen.add(sentence.words));
}

function drawResults(list, stories) {
  const found = sentencesMatching(stories, state.q), wanted = words(state.q);
  const meant = ({ cluster }) => clusterMatches(cluster, state.q, wanted);
  if (found.length) list.append(make("p", "quiet", `${counted(found.length, "sentence")}, best first`));
  fill(list, found, 50, (sentence) =>
    quoteRow(sentence, sentence.mentions.filter(meant), () => jumpTo(sentence, UNCHOSEN)), "No sentence has these words.");
}

// Underlines the query's words without touching the elements.
function highlightQuery() {
  const wanted = ["articles", "results"].includes(state.page) ? words(state.q) : [], ranges = [];
  const walker = document.createTreeWalker($("documents"), NodeFilter.SHOW_TEXT);
  for (let node; wanted.length && (node = walker.nextNode());) {
    for (const { 0: token, index: at } of node.data.matchAll(/[\p{L}\p{N}]\S*(?<=[\p{L}\p{N}])|[\p{L}\p{N}]/gu)) {
      if (!wanted.some((word) => hasAll(searchable(token), [word]))) continue;
      ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + token.length }));
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}
