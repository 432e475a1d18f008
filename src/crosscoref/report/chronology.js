// Stories with their developments on a time axis, and a development's sentence in every source.
const OUTLINED = 5; // developments of each story on the front page
const inChronology = () => ["", "story"].includes(state.page);

// For an event or a development.
const whenOf = ({ date, reported }) => (date ? make("time", "", date) : note(reported ? `reported ${reported}` : "undated"));

function datedRow(key, action, dated, ...children) {
  const button = row(key, action, whenOf(dated), make("span", "what", ...children));
  button.classList.add("dated");
  return button;
}

const chooseDevelopment = ({ id, story }) => {
  const { cluster, page } = state; // an entity's page stays open
  go({ ...UNCHOSEN, story: story.name, development: id, cluster: page === "timeline" ? cluster : "", pane: "detail" }, "detail");
};

function developmentRow(development) {
  const { id, quote, sources } = development;
  const button = datedRow(id, () => chooseDevelopment(development), development,
    make("span", "quote", wording(quote)), note(counted(sources, "source"), articleOf(quote.doc)));
  button.dataset.development = id;
  return button;
}

// It spans the story's documents. What they recall from before stands at its start.
function timeAxis({ first, last }, developments) {
  const from = Date.parse(first), length = Date.parse(last) - from;
  if (!length) return "";
  const dots = developments.filter(({ order }) => order).map((development) => {
    const { id, order, score, quote } = development, dot = make("i");
    const at = Math.min(Math.max((Date.parse(order.replace("~", "")) - from) / length, 0), 1);
    dot.style.cssText = `left: ${100 * at}%; --size: ${0.5 + 0.6 * score}rem`;
    dot.title = wording(quote);
    dot.dataset.development = id;
    dot.onclick = () => chooseDevelopment(development);
    return dot;
  });
  const axis = make("div", "axis quiet", make("span", "", first), make("div", "", ...dots), make("span", "", last));
  axis.ariaHidden = "true"; // the rows below say the same
  return axis;
}

const mainOf = (story) => story.developments.filter(({ id }) => story.main.includes(id));

function drawFront(list, numbers) {
  fill(list, numbers, 10, (number) => {
    const story = load(number), main = mainOf(story), open = () => openStory(story.name, "story");
    const best = main.toSorted((a, b) => b.score - a.score).slice(0, OUTLINED);
    const size = note(story.first === story.last && story.first, counted(story.size, "document"), counted(main.length, "development"));
    return make("div", "outline", make("h3", "", row(story.name, open, story.title, size)), timeAxis(story, main),
      ...main.filter((development) => best.includes(development)).map(developmentRow),
      main.length > OUTLINED ? moreRow(`${story.name} all`, open, `All ${main.length} developments`) : "");
  }, "No story has all these words.");
}

function drawChronology(list, story) {
  const shown = state.all ? story.developments : mainOf(story), lesser = story.developments.length - shown.length;
  list.append(make("p", "", note(counted(story.size, "document"), counted(shown.length, "development"))), timeAxis(story, shown));
  fill(list, shown, 200, developmentRow, "No development was found in this story.");
  if (lesser) list.append(moreRow("all", () => go({ all: "1" }, "documents"), `Add ${counted(lesser, "lesser development")}`));
  if (index.stories.length > 1) list.append(moreRow("front", () => openStory("", ""), "All stories"));
}

function drawEvidence(list, development) {
  const { id, date, reported, sources, evidence } = development;
  list.append(make("h3", "", date ?? (reported ? `Reported ${reported}` : "Undated")),
    make("p", "", note(date && reported && `first reported ${reported}`, counted(sources, "source"), id)));
  const ordered = evidence.toSorted(({ doc: a }, { doc: b }) => Boolean(a.original) - Boolean(b.original) || byDay(a.date, b.date));
  fill(list, ordered, 100, (quote) => quoteRow(quote, [], () => jumpTo(quote)));
}
