// Search, in all stories. A sentence is listed only if it has every word of the query itself.
let vocabularies = null; // of each story
let found = null; // what the address's query finds, if it has one

// Whole words are sought first, or "Ann" would find "announced". Failing that, their beginnings.
// A term is a word after a space and, if it must be whole, before one.
async function search(query) {
  if (found?.query === query) return found;
  vocabularies ??= await unpack("vocabularies");
  const isWord = (word) => vocabularies.some((vocabulary) => vocabulary.includes(` ${word} `));
  const terms = words(query).map((word) => (isWord(word) ? ` ${word} ` : ` ${word}`));
  const hasAll = (text) => terms.length > 0 && terms.every((term) => text.includes(term));
  const candidates = stories.filter((story) => hasAll(vocabularies[story.number]));
  await Promise.all(candidates.map(loadContent));

  const articles = candidates.flatMap((story) => story.articles);
  const withWords = articles.filter((article) => hasAll(article.words ??= searchable(article.text)));
  const sentences = withWords.flatMap((article) => article.sentences)
    .filter((sentence) => hasAll(sentence.words ??= searchable(wording(sentence))));
  const byLabel = articles.filter((article) => article.id === query.trim() || hasAll(searchable(labelOf(article))));
  return {
    query,
    terms,
    stories: stories.filter((story) => story.id === query.trim() || hasAll(searchable(story.title))),
    clusters: await clustersMatching(candidates, query, hasAll),
    // If no one sentence has all the words, the articles that have them are the next best thing.
    articles: sentences.length ? byLabel : distinct([...byLabel, ...withWords]),
    sentences: bestFirst(sentences, ` ${words(query).join(" ")}`),
  };
}

// By id or by name, the largest first. Each comes as its parts in all of its stories.
async function clustersMatching(candidates, query, hasAll) {
  const matches = new Map(); // a cluster's id -> one of its stories
  for (const cluster of candidates.flatMap((story) => story.clusters)) {
    cluster.words ??= searchable([cluster.label, ...(cluster.names ?? [])].join(" "));
    if (cluster.id === query.trim() || hasAll(cluster.words)) matches.set(cluster.id, cluster.story);
  }
  await Promise.all([...matches].flatMap(([id, story]) => homesOf(story, id)).map(loadContent));
  const size = (parts) => parts.reduce((sum, part) => sum + part.mentions.length, 0);
  return [...matches].map(([id, story]) => partsOf(story, id)).sort((a, b) => size(b) - size(a));
}

// News before furniture, then the very phrase, then what the chronology quotes.
function bestFirst(sentences, phrase) {
  const scores = new Map();
  for (const story of distinct(sentences.map((sentence) => sentence.article.story))) {
    for (const { quotes, score } of story.developments) scores.set(sentenceOf(quotes[0]), score);
  }
  const merit = (sentence) => 2 * sentence.words.includes(phrase) + (scores.get(sentence) ?? 0) - 4 * isFurniture(sentence);
  const merits = new Map(sentences.map((sentence) => [sentence, merit(sentence)]));
  return sentences.sort((a, b) => merits.get(b) - merits.get(a));
}

function resultsPage() {
  const section = (name, items, title, step, draw) => items.length > 0 && [make("h2", "", title), paged(name, items, step, draw)];
  const articles = distinct(found.sentences.map((sentence) => sentence.article));
  const inStories = distinct(articles.map((article) => article.story)).length;
  const sentences = `${counted(found.sentences.length, "sentence")} in ${counted(articles.length, "article")}`
    + (inStories > 1 ? ` of ${inStories} stories` : "");
  const sections = [
    section("clustersFound", found.clusters, counted(found.clusters.length, "cluster"), 3, clusterRow),
    section("storiesFound", found.stories, counted(found.stories.length, "story", "stories"), 3, storyRow),
    section("sentencesFound", found.sentences, sentences, 30, (sentence, previous) => quoteRow(sentence, previous)),
    section("articlesFound", found.articles, counted(found.articles.length, "article"), 30, articleRow),
  ];
  return [make("h1", "", `Search: ${state.q}`), sections.some(Boolean) ? sections : note("Nothing has all these words.")];
}

// Underlines the query's words without touching the elements.
function highlightQuery() {
  const ranges = [];
  for (const element of found ? $("main").querySelectorAll(".quote, .text") : []) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      for (const { 0: token, index: at } of node.data.matchAll(/[\p{L}\p{N}](\S*[\p{L}\p{N}])?/gu)) {
        if (!found.terms.some((term) => searchable(token).includes(term))) continue;
        const ends = { startContainer: node, startOffset: at, endContainer: node, endOffset: at + token.length };
        ranges.push(new StaticRange(ends));
      }
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}
