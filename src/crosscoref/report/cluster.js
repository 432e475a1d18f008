// One cluster: its coreferents, and an entity's page. `parts` is the cluster in each of its stories.
const ROLE_NAMES = { location: "place", time: "time" };
const jumpTo = (mention) => go({ ...placeOf(mention), pane: "documents" }, "documents");

function facts(parts) {
  const [cluster] = parts, mentions = parts.flatMap((part) => part.mentions);
  const names = new Set(parts.flatMap((part) => part.names ?? []));
  names.delete(cluster.label);
  const about = [cluster.type ?? cluster.kind, cluster.date, doubt(cluster), counted(mentions.length, "mention")];
  const summary = make("p", "", note(...about, counted(parts.length, "story", "stories"), cluster.id));
  return names.size ? [summary, make("p", "quiet", `Also named ${[...names].slice(0, 12).join("; ")}`)] : [summary];
}

function drawDetail(list, parts) {
  const [cluster] = parts;
  if (!cluster) {
    list.append(make("p", "quiet", "Choose a mention or a cluster."),
      make("p", "quiet keys", "Keys: / searches, Tab changes pane, the arrows move, Enter opens, Esc goes back."));
    return;
  }
  list.append(make("h3", "", tinted("span", cluster, cluster.label)), ...facts(parts));
  if (cluster.kind === "entity") {
    const open = () => go({ ...UNCHOSEN, cluster: cluster.id, page: "timeline", pane: "documents" }, "documents");
    const button = row("timeline", open, `Timeline: ${counted(eventsOf(parts).length, "event")}`);
    button.classList.add("more");
    list.append(button);
  }
  const fillers = new Map(cluster.roles.map(({ role, entity }) => [entity, ROLE_NAMES[role] ?? "participant"]));
  for (const [entity, role] of fillers) list.append(clusterRow(entity, `role ${entity.id}`, role));
  list.append(make("h4", "", "In context"));
  const mentions = parts.flatMap((part) => part.mentions);
  fill(list, mentions, 100, (mention) => {
    const [before, after] = around(mention.doc.text, mention.start, mention.end);
    const { doc, story } = mention;
    return row(keyOf(mention), () => jumpTo(mention), before, markOf(mention), after,
      note(isWeak(mention) && "weak link", doc.id, doc.original && "copy", doc.date, parts.length > 1 && story.title));
  });
}

// In the order of `timeline` in documents/questions.py.
function eventsOf(parts) {
  const events = parts.flatMap((part) => storyOf(part).clusters.filter((c) => c.roles.some(({ entity }) => entity === part)));
  const compare = (a, b) => (a > b) - (a < b), day = (event) => event.date ?? event.reported ?? "undated";
  return events.sort((a, b) => compare(day(a), day(b)) || compare(a.first[0], b.first[0]) || a.first[1] - b.first[1]);
}

function drawTimeline(list, parts) {
  list.append(...facts(parts));
  fill(list, eventsOf(parts), 100, (event) => {
    const { mention, from, to } = event.example, { text } = mention.doc;
    const place = event.roles.find(({ role }) => role === "location")?.entity;
    const when = event.date ? make("time", "", event.date) : note(event.reported ? `reported ${event.reported}` : "undated");
    const button = row(event.id, () => jumpTo(mention), when, make("span", "what",
      make("b", "", event.label), doubt(event) ? make("span", "status", event.status) : "",
      make("span", "", participants(event)),
      make("span", "sentence", text.slice(from, mention.start), markOf(mention), text.slice(mention.end, to)),
      note(place && `place: ${place.label}`, counted(event.sources, "source"), parts.length > 1 && mention.story.title)));
    button.classList.add("dated");
    return button;
  }, "No event is known in which it has a role.");
}
