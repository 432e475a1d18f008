// The front page, the list of stories, and a story's developments.
const OUTLINED = 5; // developments of each story on the front page
const COLUMNS = 20; // of a time axis, at most
const DAY = 24 * 60 * 60 * 1000;

const isChosen = ({ id, story }) => state.development === id && state.in === story.id;
const choosingDevelopment = ({ id, story }) => choosing(story, { development: id });
const isShown = (development) => development.main || state.all || isChosen(development);

function frontPage() {
  const outline = (story) => {
    const { developments } = withOutline(story);
    const main = developments.filter((development) => development.main);
    const best = main.toSorted((a, b) => b.edited - a.edited || b.score - a.score).slice(0, OUTLINED);
    const rows = developments.filter((development) => best.includes(development) || isChosen(development));
    return make("section", "outline",
      row("", make("h2", "", link(opening("story", story), "open", story.title)), aboutStory(story)),
      timeAxis(story),
      rows.map(developmentRow),
      main.length > OUTLINED && row("button", link(opening("story", story), "open", `All ${main.length} developments`)));
  };
  const chosen = stories.findIndex((story) => story.id === state.in);
  return [make("h1", "", "What happened"), paged("outlines", stories, 10, outline, chosen)];
}

function storyRow(story) {
  const href = address({ page: "story", story: story.id });
  return row("story", link(href, "open", story.title), note(period(story), counted(story.size, "article")));
}

function storiesPage() {
  return [make("h1", "", counted(stories.length, "story", "stories")), paged("rows", stories, 200, storyRow)];
}

function storyPage(story) {
  const { developments } = withOutline(story);
  const shown = developments.filter(isShown);
  const lesser = developments.filter((development) => !development.main).length;
  return [
    storyHeading(story, "story"),
    timeAxis(story),
    paged("rows", shown, 200, developmentRow, shown.findIndex(isChosen)),
    !developments.length && note("No development was found in this story."),
    lesser > 0 && lesserButton(counted(lesser, "lesser development")),
  ];
}

function lesserButton(what) {
  return state.all ? button({ all: "" }, `Hide ${what}`) : button({ all: "1" }, `Add ${what}`);
}

// The margin of a development's or an event's row.
function dateCell({ date, reported, background, edited }) {
  return make("div", "when",
    make("time", "", date ?? reported ?? "undated"),
    !date && reported && make("span", "quiet", "reported"),
    background && make("span", "quiet", "background"),
    edited && tag("edited"));
}

function developmentRow(development) {
  const { article } = development.quotes[0];
  const open = link(choosingDevelopment(development), "open", counted(development.sources, "source"));
  const source = [labelOf(article), article.opinion && tag("opinion"), webLink(article)];
  const what = make("div", "", make("p", "what", linkedText(development)), note(open, source));
  return current(row("dated", dateCell(development), what), isChosen(development));
}

// A development's text, in which each name leads to its entity's timeline.
function linkedText({ text, names, story }) {
  if (!names.length) return text;
  const entities = new Map(names);
  const longestFirst = [...entities.keys()].sort((a, b) => b.length - a.length);
  const anyName = longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const pieces = text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${anyName})(?![\\p{L}\\p{N}])`, "u"));
  return pieces.map((piece, n) => (n % 2 ? link(openingTimeline(story, entities.get(piece)), "name", piece) : piece));
}

// The story's days are cut into columns, in which the dots pile up, so that none covers another.
function timeAxis(story) {
  const timeOf = (development) => Date.parse(development.order.replace("~", ""));
  // What happened long before the first article would squeeze all else into one column.
  const isRecent = (development) => !development.background && timeOf(development) > Date.parse(story.first) - 7 * DAY;
  const dated = story.developments.filter((d) => (d.main || isChosen(d)) && isRecent(d));
  const times = [Date.parse(story.first), Date.parse(story.last), ...dated.map(timeOf)];
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const days = 1 + (end - start) / DAY;
  if (!(days > 1) || dated.length < 2) return null;

  const columns = Array.from({ length: Math.min(days, COLUMNS) }, () => make("div"));
  for (const development of dated) {
    const column = Math.round(((timeOf(development) - start) / (end - start)) * (columns.length - 1));
    const dot = current(link(choosingDevelopment(development), "dot"), isChosen(development));
    dot.title = `${development.date ?? development.reported}: ${development.text}`;
    columns[column].append(dot);
  }
  const ends = make("p", "quiet", [start, end].map((time) => make("span", "", new Date(time).toISOString().slice(0, 10))));
  const axis = make("div", "axis", make("div", "columns", columns), ends);
  axis.ariaHidden = "true"; // the rows below say the same
  return axis;
}
