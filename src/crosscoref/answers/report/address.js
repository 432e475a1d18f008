// The address is the page's only state. Every control is a link to another address.
//
//   The view, in the middle:
//     page         stories, story, articles, article, clusters or timeline; none for the front page
//     story        the story that the page is of
//     article, at  an article, and a range of its text, as 120-180
//     entity       whose timeline it is
//     all, sayings lesser developments, or verbs of saying, are shown too
//     q, results   the query, and whether its results cover the page
//     type, singletons   which clusters are listed and marked
//   The choice, whose sources are shown beside the view:
//     development or cluster, and `in`, its story
//   A long list also keeps its length here, under its own name: see `paged`.
let state = {};

function readAddress() {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function address(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

const NO_CHOICE = { development: "", cluster: "", in: "", quotes: "" };

// The address that we are at, with some changes.
const amended = (changes) => address({ ...state, ...changes });

// The same view, with another choice.
const choosing = (story, choice) => amended({ ...NO_CHOICE, in: story.id, ...choice });

// Another view. Only the filters go along.
function opening(page, story, fields = {}) {
  return address({ page, story: story.id, type: state.type, singletons: state.singletons, ...fields });
}

const rangeOf = (span) => `${span.start}-${span.end}`;

// A span in its article. The choice and the query go along, so that the next source is one step away.
function jumpingTo(span) {
  const { development, cluster, quotes, q } = state;
  const place = { article: span.article.id, at: rangeOf(span) };
  return opening("article", span.article.story, { ...place, development, cluster, in: state.in, quotes, q });
}

// The span that `at` names in this article, or null.
function targetIn(article) {
  const [start, end] = (state.at ?? "").split("-").map(Number);
  const valid = state.article === article.id && start < end && end <= article.text.length;
  return valid ? { article, start, end } : null;
}

function holdsTarget(sentence) {
  const target = targetIn(sentence.article);
  return target !== null && target.start < sentence.end && sentence.start < target.end;
}
