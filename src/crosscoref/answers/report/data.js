// The data that story.py wrote. Each part of a story is parsed when it is first needed.
// A span is { article, start, end }. Sentences, quotes and mentions are spans.
const $ = (id) => document.getElementById(id);
const parse = (id) => JSON.parse($(id).textContent);

// The packed blocks follow this script in the file.
const fileIsRead = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function unpack(id) {
  await fileIsRead;
  const characters = atob($(id).textContent);
  const bytes = new Uint8Array(characters.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = characters.charCodeAt(n);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const index = parse("index");
const stories = index.stories.map((story, number) => ({ ...story, number }));
const storiesOfCluster = new Map(index.shared); // only for clusters that are in several
const withId = (items, id) => items.find((item) => item.id === id);

// Gives a story its `articles`, still without their texts, and its `developments`.
function withOutline(story) {
  if (story.articles) return story;
  const { articles, developments } = Object.assign(story, parse(`outline-${story.number}`));
  for (const article of articles) {
    article.story = story;
    article.original = articles[article.original];
  }
  for (const development of developments) {
    development.story = story;
    development.quotes = development.quotes.map(([n, start, end]) => ({ article: articles[n], start, end }));
  }
  return story;
}

// Gives a story its `clusters` too, and its articles their texts and mentions.
const loadContent = (story) => (story.loading ??= unpack(`content-${story.number}`).then((c) => addContent(story, c)));

function addContent(story, { texts, clusters }) {
  story.clusters = clusters;
  for (const cluster of clusters) {
    cluster.story = story;
    cluster.mentions = [];
    cluster.roles = (cluster.roles ?? []).map(([role, n]) => ({ role, entity: clusters[n] }));
  }
  withOutline(story).articles.forEach((article, number) => {
    const { text, furniture, sentences, mentions } = texts[number];
    article.text = text;
    article.furniture = furniture;
    article.sentences = sentences.map(([start, end]) => ({ article, start, end }));
    article.mentions = mentions.map(([start, end, n, link]) => ({ article, start, end, link, cluster: clusters[n] }));
    for (const mention of article.mentions) mention.cluster.mentions.push(mention);
  });
}

// A cluster's stories, and its part in each, given any one of those stories.
const homesOf = (story, id) => storiesOfCluster.get(id)?.map((number) => stories[number]) ?? [story];
const partsOf = (story, id) => homesOf(story, id).map((home) => withId(home.clusters, id)).filter(Boolean);

const wording = (span) => span.article.text.slice(span.start, span.end);
const sentenceOf = (span) => span.article.sentences.find(({ end }) => end > span.start) ?? span;
const isWeak = (mention) => mention.link !== null && mention.link < index.weak;
