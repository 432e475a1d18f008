// The Sources pane: the sentences behind the chosen development or cluster.
const ROLE_NAMES = {
  arg0: "who",
  arg1: "what, or whom",
  arg2: "to or from whom",
  participant: "takes part",
  amount: "how much",
  location: "where",
  time: "when",
};

// Null if nothing is chosen.
function chosenSources() {
  const story = withId(stories, state.in);
  if (!story) return null;
  const development = withId(story.developments, state.development);
  if (development) return developmentSources(development);
  const parts = partsOf(story, state.cluster);
  return parts.length ? clusterSources(parts) : null;
}

function noSources() {
  const what = ["article", "clusters"].includes(state.page) ? "a mention or a cluster" : "a development";
  return make("div", "hint",
    make("h2", "", "Sources"),
    note(`Choose ${what} to read it in every source.`),
    note("Keys: / searches, Tab changes pane, the arrows move, Enter opens, and Esc closes the sources."));
}

// It stays in view while the pane scrolls.
function sourcesBar(...title) {
  const close = link(amended(NO_CHOICE), "close", "×");
  close.ariaLabel = "Close the sources";
  return make("div", "row bar", make("h2", "", title), close);
}

// The quoted source is the first of `quotes`.
function developmentSources(development) {
  const { id, date, reported, sources, quotes, background, edited } = development;
  const size = counted(sources, "source") + (quotes.length > sources ? `, ${quotes.length} articles` : "");
  const draw = (quote, previous) => quoteRow(quote, previous, [], !previous && tag("quoted"));
  return [
    sourcesBar(size),
    row("subject", make("h3", "", linkedText(development))),
    note(date, reported && `first reported ${reported}`, background && "background", edited && tag("edited"), id),
    paged("quotes", quotes, 100, draw),
  ];
}

function clusterSources(parts) {
  const [cluster] = parts;
  const sentences = new Map(); // sentence -> the cluster's mentions in it
  for (const mention of parts.flatMap((part) => part.mentions)) {
    const sentence = sentenceOf(mention);
    sentences.set(sentence, [...(sentences.get(sentence) ?? []), mention]);
  }
  const draw = (sentence, previous) => quoteRow(sentence, previous, sentences.get(sentence));
  const listed = [...sentences.keys()];
  const timeline = cluster.kind === "entity" && link(openingTimeline(cluster.story, cluster.id), "timeline", "Timeline");
  return [
    sourcesBar(make("span", tint(cluster), cluster.label), timeline),
    aboutCluster(parts),
    cluster.roles.map(({ role, entity }) => row("role", note(ROLE_NAMES[role]), clusterLink(entity, "open"))),
    paged("quotes", listed, 50, draw, listed.findIndex(holdsTarget)),
  ];
}
