// A story's list of articles, and one article with its mentions marked.

function articleRow(article) {
  const href = opening("article", article.story, { article: article.id, q: state.q });
  return row("listed", link(href, "open", headlineOf(article)), note(aboutArticle(article)));
}

function articlesPage(story) {
  return [storyHeading(story, "articles"), paged("rows", withOutline(story).articles, 200, articleRow)];
}

function articlePage(story) {
  const { articles } = story;
  const article = withId(articles, state.article);
  if (!article) return articlesPage(story);

  const position = articles.indexOf(article);
  const step = (n, text) => articles[n] && link(opening("article", story, { article: articles[n].id }), "", text);
  return [
    row("steps",
      link(opening("articles", story), "", `‹ ${story.title}`),
      note(step(position - 1, "previous"), `${position + 1} of ${articles.length}`, step(position + 1, "next"))),
    make("h1", "", headlineOf(article)),
    row("about", note(aboutArticle(article))),
    filters(),
    make("div", "text", articleText(article)),
  ];
}

// The text is cut where furniture or the target begins or ends, and each stretch is then marked.
function articleText(article) {
  const target = targetIn(article);
  const mentions = article.mentions.filter(({ cluster }) => cluster.id === state.cluster || passesFilters(cluster));
  // Where mentions overlap, the chosen cluster's wins, or else the shortest.
  const size = (mention) => (mention.cluster.id === state.cluster ? 0 : mention.end - mention.start);
  mentions.sort((a, b) => size(b) - size(a));

  const between = (from, to) => {
    const cuts = distinct([from, to, ...article.furniture.flat().filter((cut) => from < cut && cut < to)]);
    return cuts.sort((a, b) => a - b).slice(1).map((end, n) => {
      const stretch = { article, start: cuts[n], end };
      const pieces = marked(stretch, mentions, mentionLink);
      return isFurniture(stretch) ? make("span", "furniture", pieces) : pieces;
    });
  };
  if (!target) return between(0, article.text.length);
  const highlighted = current(make("span", "target", between(target.start, target.end)), true);
  return [between(0, target.start), highlighted, between(target.end, article.text.length)];
}

function isFurniture(span) {
  return span.article.furniture.some(([start, end]) => start <= span.start && span.end <= end);
}

function mentionLink(mention, text) {
  const { cluster, link: score } = mention;
  const href = choosing(cluster.story, { cluster: cluster.id, at: rangeOf(mention) });
  const element = link(href, `mention ${markClass(mention)}`, text);
  element.classList.toggle("coreferent", cluster.id === state.cluster);
  const facts = [cluster.label, cluster.type ?? cluster.kind, cluster.doubt, score !== null && `link score ${score}`];
  element.title = facts.filter(Boolean).join(" · ");
  return element;
}
