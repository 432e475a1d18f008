// A story's list of clusters, and an entity's timeline.
// `parts` is always one cluster, in each of its stories.
const FILTERS = [
  { type: "event", name: "Events", kind: "event" },
  { type: "entity", name: "Entities" },
  { type: "person", name: "People", kind: "entity" },
  { type: "organization", name: "Organizations", kind: "entity" },
  { type: "place", name: "Places", kind: "entity" },
  { type: "time", name: "Times", kind: "entity" },
  { type: "amount", name: "Amounts", kind: "entity" },
  { type: "other", name: "Other", kind: "entity" },
].filter(({ type }) => ["event", "entity", ...index.types].includes(type));

const hasType = (cluster) => !state.type || state.type === cluster.kind || state.type === cluster.type;
const recurs = (cluster) => cluster.mentions.length > 1 || storiesOfCluster.has(cluster.id);
const passesFilters = (cluster) => hasType(cluster) && (state.singletons || recurs(cluster));
const openingTimeline = (story, id) => opening("timeline", story, { entity: id });

// Each filter has the colour of its mentions, so this is the legend too.
function filters() {
  const chip = (changes, className, name, isOn) => current(link(amended(changes), className, name), isOn);
  return row("filters",
    chip({ type: "" }, "", "All", !state.type),
    FILTERS.map(({ type, name, kind }) => chip({ type }, kind && `${kind} ${type}`, name, state.type === type)),
    chip({ singletons: state.singletons ? "" : "1" }, "toggle", "Singletons", state.singletons));
}

function clustersPage(story) {
  const ofType = story.clusters.filter(hasType);
  const shown = ofType.filter((cluster) => passesFilters(cluster) || cluster.id === state.cluster);
  // Within one type, those with a name come first.
  const isNamed = (cluster) => Boolean(cluster.names) && state.type === cluster.type;
  shown.sort((a, b) => isNamed(b) - isNamed(a) || b.mentions.length - a.mentions.length);
  const hidden = ofType.length - shown.length;
  const chosen = shown.findIndex((cluster) => cluster.id === state.cluster);
  return [
    storyHeading(story, "clusters"),
    filters(),
    note(counted(shown.length, "cluster"), hidden && `${counted(hidden, "singleton")} hidden: mentioned only once`),
    paged("rows", shown, 100, (cluster) => clusterRow([cluster]), chosen),
  ];
}

function clusterLink(cluster, className) {
  return link(choosing(cluster.story, { cluster: cluster.id }), `${className} ${tint(cluster)}`, cluster.label);
}

function clusterRow(parts) {
  const [cluster] = parts;
  const about = note(participants(cluster), cluster.date, cluster.doubt, sizeOf(parts));
  return current(row("cluster", clusterLink(cluster, "open"), about), cluster.id === state.cluster);
}

function sizeOf(parts) {
  const mentions = parts.flatMap((part) => part.mentions);
  const articles = distinct(mentions.map((mention) => mention.article));
  const size = `${counted(mentions.length, "mention")} in ${counted(articles.length, "article")}`;
  return parts.length > 1 ? `${size} of ${parts.length} stories` : size;
}

function fillers(event, roles) {
  const entities = event.roles.filter(({ role }) => roles.includes(role)).map(({ entity }) => entity);
  return distinct(entities).map((entity) => entity.label).join(", ");
}

const participants = (event) => fillers(event, ["arg0", "arg1", "arg2", "participant"]);

function aboutCluster(parts) {
  const [{ id, label, type, kind, date, doubt, known }] = parts;
  const names = distinct(parts.flatMap((part) => part.names ?? [])).filter((name) => name !== label);
  return [
    note(type ?? kind, date, doubt, sizeOf(parts), id, known && `known as ${known}`),
    names.length > 0 && note(`Also named ${names.slice(0, 8).join("; ")}`),
  ];
}

function developmentsOf(parts) {
  const inStory = (part) => part.story.developments.filter(({ id }) => part.developments?.includes(id));
  return parts.flatMap(inStory).sort(byDate);
}

// In the order of `by_date` in answers/questions.py.
function eventsOf(parts) {
  // An event that only opinion pieces mention has no example.
  const inStory = (part) => part.story.clusters
    .filter(({ roles, example }) => example && roles.some(({ entity }) => entity === part));
  const articleId = ({ story, example }) => story.articles[example[0]].id;
  return parts.flatMap(inStory)
    .sort((a, b) => byDate(a, b) || compare(articleId(a), articleId(b)) || a.example[1] - b.example[1]);
}

function timelinePage(story) {
  const parts = partsOf(story, state.entity);
  if (parts[0]?.kind !== "entity") return storyPage(story);

  const allDevelopments = developmentsOf(parts);
  const hasMain = allDevelopments.some((development) => development.main);
  const developments = hasMain ? allDevelopments.filter(isShown) : allDevelopments;
  const lesser = hasMain ? allDevelopments.filter((development) => !development.main).length : 0;

  const allEvents = eventsOf(parts);
  const events = allEvents.filter((event) => state.sayings || !event.saying || event.id === state.cluster);
  const sayings = allEvents.filter((event) => event.saying).length;
  const sayingsText = `${state.sayings ? "Hide" : "Add"} ${counted(sayings, "verb of saying", "verbs of saying")}`;
  return [
    make("h1", "", `${parts[0].label}: timeline`),
    aboutCluster(parts),
    row("about", note(link(choosing(story, { cluster: state.entity }), "", "Every mention"))),
    developments.length > 0 && make("h2", "", "Developments"),
    paged("rows", developments, 100, developmentRow, developments.findIndex(isChosen)),
    lesser > 0 && lesserButton(counted(lesser, "lesser development")),
    make("h2", "", "Events"),
    paged("events", events, 50, eventRow, events.findIndex((event) => event.id === state.cluster)),
    !allEvents.length && note("No event is known in which it has a role."),
    sayings > 0 && button({ sayings: state.sayings ? "" : "1" }, sayingsText),
  ];
}

function eventRow(event) {
  const article = event.story.articles[event.example[0]];
  const mention = event.mentions.find((each) => each.article === article && each.start === event.example[1]);
  const [reported] = event.mentions.map((each) => each.article.date).filter(Boolean).sort();
  const circumstances = [participants(event), fillers(event, ["location"]), fillers(event, ["amount"])];
  const open = link(choosing(event.story, { cluster: event.id }), "open", counted(event.sources, "source"));
  const what = make("div", "",
    make("p", "", make("b", "", event.label), event.doubt && tag(event.doubt), circumstances.filter(Boolean).join(" · ")),
    make("p", "sentence", marked(sentenceOf(mention), [mention])),
    note(open, labelOf(article), article.opinion && tag("opinion"), webLink(article)));
  return current(row("dated", dateCell({ date: event.date, reported }), what), event.id === state.cluster);
}
