// The elements that all views are made of. Users' text only ever enters the page as text nodes.

// Children may be nested lists, and those that are null, false or empty are left out.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function link(href, className, ...children) {
  const element = make("a", className, children);
  element.href = href;
  element.tabIndex = -1; // see keys.js
  return element;
}

function current(element, isCurrent) {
  if (isCurrent) element.setAttribute("aria-current", "true");
  return element;
}

// A click anywhere on a row follows its link of the class "open".
const row = (className, ...children) => make("div", `row ${className}`, children);

// A quiet line of facts, with dots between them. A short fact is never broken across lines.
function note(...facts) {
  const given = facts.flat().filter(Boolean).map((fact) => (fact.length < 25 ? make("span", "fact", fact) : fact));
  return make("p", "quiet", given.map((fact, n) => [n > 0 && "\u00a0· ", fact]));
}

const tag = (text) => make("span", "tag", text);
const tint = (cluster) => `${cluster.kind} ${cluster.type ?? ""}`;

// A list that grows by `step` items. Its length is in the address under `name`, and always
// takes in the item at `reach`.
function paged(name, items, step, draw, reach = 0) {
  const length = Math.max(Number(state[name]) || 0, step * (1 + Math.floor(Math.max(reach, 0) / step)));
  const left = items.length - length;
  const drawn = items.slice(0, length).map((item, n) => draw(item, items[n - 1]));
  return [drawn, left > 0 && button({ [name]: length + step }, `Show more (${left.toLocaleString("en")} left)`)];
}

const button = (changes, text) => row("button", link(amended(changes), "open", text));

// Sources: outlet, headline, date and link.

const headlineOf = (article) => article.title ?? article.id;

function labelOf({ id, outlet, title, date }) {
  return outlet || title ? [outlet, title && `“${title}”`, date].filter(Boolean).join(", ") : id;
}

// Python has passed only http and https addresses.
function webLink(article) {
  if (!article.link) return null;
  const site = article.link.split(/[/?#]/)[2].replace(/^www\./, "");
  const element = link(article.link, "web", `${site} ↗`);
  element.target = "_blank";
  element.rel = "noreferrer";
  return element;
}

function aboutArticle(article) {
  const { outlet, date, opinion, original } = article;
  const copy = original && `copy of ${original.outlet ?? headlineOf(original)}`;
  return [outlet, date, opinion && tag("opinion"), copy, webLink(article)];
}

// Some text of an article, as plain strings and marks. Where mentions overlap, a later one wins.
function marked({ article, start, end }, mentions, drawMark = plainMark) {
  const owners = new Array(end - start).fill(null);
  for (const mention of mentions) {
    if (mention.end > start) owners.fill(mention, Math.max(mention.start - start, 0), mention.end - start);
  }
  const pieces = [];
  for (let from = 0, to = 1; from < owners.length; to++) {
    if (to < owners.length && owners[to] === owners[from]) continue;
    const text = article.text.slice(start + from, start + to);
    pieces.push(owners[from] ? drawMark(owners[from], text) : text);
    from = to;
  }
  return pieces;
}

const markClass = (mention) => `${tint(mention.cluster)} ${isWeak(mention) ? "weak" : ""}`;
const plainMark = (mention, text) => make("mark", markClass(mention), text);

// A sentence that leads to its place in the article, under its source unless `previous` has the same.
function quoteRow(sentence, previous, mentions = [], ...facts) {
  const { article } = sentence;
  const source = article !== previous?.article
    && make("div", "source", make("b", "", headlineOf(article)), note(...facts, aboutArticle(article)));
  const isTarget = holdsTarget(sentence);
  const warning = isTarget && mentions.some(isWeak) && note("A dashed word is an unsure link: it may mean something else.");
  const quote = row("quote", link(jumpingTo(sentence), "open", marked(sentence, mentions)), warning);
  return [source, current(quote, isTarget)];
}

// The title of a story's page, and its tabs.
function storyHeading(story, tab) {
  const tabs = { story: "Developments", articles: "Articles", clusters: "Clusters" };
  return [
    make("h1", "", story.title),
    aboutStory(story),
    row("tabs", Object.entries(tabs).map(([page, name]) => current(link(opening(page, story), "", name), page === tab))),
  ];
}

function aboutStory(story) {
  const sources = story.sources !== story.size && counted(story.sources, "source");
  return note(period(story), counted(story.size, "article"), sources);
}
