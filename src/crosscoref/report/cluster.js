// One cluster: its coreferents, and an entity's page. `parts` is the cluster in each of its stories.
const ROLE_NAMES = {
  arg0: "who", arg1: "what, or whom", arg2: "to or from whom", amount: "how much", location: "where", time: "when", participant: "takes part",
};

function facts(parts) {
  const [cluster] = parts, mentions = parts.flatMap((part) => part.mentions);
  const names = new Set(parts.flatMap((part) => part.names ?? []));
  names.delete(cluster.label);
  const about = [cluster.type ?? cluster.kind, cluster.date, doubt(cluster), counted(mentions.length, "mention")];
  const summary = make("p", "", note(...about, counted(parts.length, "story", "stories"), cluster.id, cluster.known && `known as ${cluster.known}`));
  return names.size ? [summary, make("p", "quiet", `Also named ${[...names].slice(0, 12).join("; ")}`)] : [summary];
}

function drawDetail(list, parts) {
  const [cluster] = parts;
  if (!cluster) {
    list.append(make("p", "quiet", inChronology() ? "Choose a development to read it in every source." : "Choose a mention or a cluster."),
      make("p", "quiet keys", "Keys: / searches, Tab changes pane, the arrows move, Enter opens, Esc goes back."));
    return;
  }
  list.append(make("h3", "", tinted("span", cluster, cluster.label)), ...facts(parts));
  if (cluster.kind === "entity") {
    const open = () => go({ ...UNCHOSEN, cluster: cluster.id, page: "timeline", pane: "documents" }, "documents");
    const sizes = [counted(developmentsOf(parts).length, "development"), counted(eventsOf(parts).length, "event")];
    list.append(moreRow("timeline", open, `Timeline: ${sizes.join(", ")}`));
  }
  for (const { role, entity } of cluster.roles) list.append(clusterRow(entity, `${role} ${entity.id}`, ROLE_NAMES[role]));
  const mentions = parts.flatMap((part) => part.mentions);
  if (mentions.some(isWeak)) list.append(make("p", "quiet unsure", make("span", "entity other weak", "A dashed mention"),
    " is an unsure link: it may not mean the same as the rest of its cluster."));
  list.append(make("h4", "", "In context"));
  fill(list, [...new Set(mentions.map((mention) => mention.sentence))], 100, (sentence, previous) => {
    const own = sentence.mentions.filter((mention) => mention.cluster.id === cluster.id);
    return quoteRow(sentence, own, () => jumpTo(own[0]), previous, parts.length > 1 && sentence.doc.story.title);
  });
}

const developmentsOf = (parts) => parts.flatMap((part) => part.story.developments.filter(({ id }) => part.developments?.includes(id)))
  .sort((a, b) => byDay(a.order || null, b.order || null));

// In the order of `by_date` in answers/questions.py.
function eventsOf(parts) {
  const events = parts.flatMap((part) => part.story.clusters.filter((c) => c.roles.some(({ entity }) => entity === part)));
  return events.sort((a, b) => byDay(a.order, b.order) || compare(a.example[0], b.example[0]) || a.example[1] - b.example[1]);
}

function drawTimeline(list, parts) {
  const all = developmentsOf(parts), main = all.filter(({ id, story }) => story.main.includes(id));
  const developments = state.all || !main.length ? all : main;
  const events = eventsOf(parts), shown = events.filter((event) => state.all || !event.saying);
  list.append(...facts(parts));
  if (all.length) list.append(make("h4", "", "Developments"), ...developments.map(developmentRow));
  const folded = [[all.length - developments.length, "lesser development"], [events.length - shown.length, "verb of saying", "verbs of saying"]]
    .filter(([n]) => n).map((count) => counted(...count));
  if (folded.length) list.append(moreRow("all", () => go({ all: "1" }, "documents"), `Add ${folded.join(" and ")}`));
  list.append(make("h4", "", "Events"));
  fill(list, shown, 100, (event) => {
    const [id, start] = event.example, doc = event.story.byId.get(id);
    const mention = event.mentions.find((m) => m.doc === doc && m.start === doc.unit(start));
    const filled = (wanted, name) => event.roles.filter(({ role }) => role === wanted).map(({ entity }) => `${name}: ${entity.label}`);
    return datedRow(event.id, () => jumpTo(mention), event,
      make("b", "", event.label), doubt(event) ? make("span", "status", event.status) : "",
      make("span", "", participants(event)),
      make("span", "sentence", ...pieces(mention.sentence, [mention], markOf)),
      note(...filled("location", "place"), ...filled("amount", "amount"), counted(event.sources, "source"), articleOf(doc)));
  }, events.length ? "" : "No event is known in which it has a role.");
}
