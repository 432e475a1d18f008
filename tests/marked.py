"""Resolved documents written by hand, so that tests of what follows `resolve` need no model."""

import re

from crosscoref import Document, Mention, Result
from crosscoref.chronology.developments import with_developments
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.documents.types import ALL_ROLES

LABELS = {"e1": "Acme Corp", "e2": "Bolt", "e3": "Leeds", "e4": "Zoë O’Hara", "v1": "bought"}
TYPES = {"e1": "organization", "e2": "organization", "e3": "place", "e4": "person"}


def marked(id_, source, group="story-1", labels=LABELS, **extra):
    """A mention is `[words|cluster field=value ...]`. An entity's capitalised words are a name,
    and `arg0=e1,e2` gives a role two fillers."""
    text, mentions = "", []
    for plain, words, notes in re.findall(r"([^\[]*)(?:\[([^|]*)\|([^\]]*)\])?", source):
        text += plain
        if not words:
            continue
        cluster, *pairs = notes.split()
        fields = dict(pair.split("=") for pair in pairs)
        fields["cluster_label"] = labels.get(cluster, words)
        if "link_score" in fields:
            fields["link_score"] = float(fields["link_score"])
        if cluster[0] == "v":
            filled = {role: fields.pop(role).split(",") for role in ALL_ROLES if role in fields}
            roles = {role: ids[0] for role, ids in filled.items()}
            if more := {role: ids[1:] for role, ids in filled.items() if ids[1:]}:
                fields["more_roles"] = more
            kind, fields = "event", {"status": "stated", "roles": roles} | fields
        else:
            named = words[0].isupper() and not re.match(r"(Its?|She|They|Their|The)\b", words)
            name = {"name": words} if named else {}
            kind, fields = "entity", {"type": TYPES.get(cluster, "other")} | name | fields
        mentions.append(Mention(len(text), len(text + words), kind, cluster, 0.9, fields))
        text += words
    return Document(id_, text, group, mentions, extra)


_DEAL = (
    "[Acme|e1] [bought|v1 arg0=e1 arg1=e2 location=e3 date=2019-04-02] [Bolt|e2] in [Leeds|e3]. "
    "Ms. [Zoë O’Hara|e4] did not [resign|v2 arg0=e4 status=negated]."
)
_TITLE = {"story_title": "Acme buys Bolt"}
RESULT = Result(
    [
        marked("a", _DEAL, document_date="2019-04-03", **_TITLE),
        marked("a-copy", _DEAL, document_date="2019-04-04", duplicate_of="a", **_TITLE),
        marked(
            "b",
            "The [takeover|v1 arg0=e1 date=2019] pleased [O’Hara|e4]. [Acme Corp|e1], which was "
            "[founded|v3 arg1=e1 date=1987] long ago, may [close|v4 arg0=e1 status=possible] "
            "a [U.S.|e5] plant of [the firm|e1 link_score=0.55].",
            document_date="2019-05-01",
            **_TITLE,
        ),
        marked(
            "c",
            "A [flood|v5 location=e3] hit [Leeds|e3]. [Acme|e1] [lent|v6 arg0=e1] [pumps|e6].",
            group="story-2",
            story_title="Flood in Leeds",
        ),
    ]
)


def developed(documents, *rows):
    """A row is id, date, score, events, and each document's sentence, with the quotation first."""
    by_id, findings = {d.id: d for d in documents}, []
    for id_, date, score, events, sentences in rows:
        quotes = [
            Quote(name, start := by_id[name].text.index(sentence), start + len(sentence))
            for name, sentence in sentences.items()
        ]
        first, names = by_id[quotes[0].document], [*sentences]
        reported = min(by_id[name].extra["document_date"] for name in names)
        when = date or reported, "text" if date else "report", reported
        quotation = *quotes[0], sentences[first.id]
        development = Development(id_, first.group, *when, *quotation, names, names, events, score)
        findings.append(Finding(development, quotes))
    return Result(with_developments(documents, findings))


_BID = "Acme bids for Bolt\n\n[Acme|e1] [bid|v7 arg0=e1 arg1=e2 date=2019-03-01] for [Bolt|e2]."
BID, SALE = "Acme bid for Bolt.", "Bolt was sold to Acme for $5 million."
RECALLED, QUIT = "The firm had made an offer.", "Zoë O’Hara quit."
FLOOD = "A flood hit Leeds."
_OFFER = LABELS | {"v7": "offer"}
RUNNING = developed(
    [
        marked(
            "late",
            "A sale\n\n[Bolt|e2] was [sold|v1 arg1=e2 arg2=e1 amount=e8] to [Acme|e1] for "
            "[$5 million|e8]. [The firm|e1] had made an [offer|v7 arg0=e1]. [Zoë O’Hara|e4] "
            "[quit|v2 arg0=e4]. [It|e1] [said|v9 arg0=e1] no more.",
            document_date="2019-04-03",
            **_TITLE,
        ),
        marked("early", _BID, labels=_OFFER, document_date="2019-03-02", **_TITLE),
        marked(
            "again", _BID, labels=_OFFER, document_date="2019-03-03", duplicate_of="early", **_TITLE
        ),
        marked(
            "wet",
            "A [flood|v5 location=e3] hit [Leeds|e3].",
            group="story-2",
            document_date="2019-03-20",
            story_title="Heavy rain in the north",
        ),
    ],
    ("d1", "2019-03-01", 0.8, ["v7"], {"early": BID, "again": BID, "late": RECALLED}),
    ("d2", None, 0.9, ["v1"], {"late": SALE}),
    ("d3", None, 0.05, ["v2"], {"late": QUIT}),
    ("d4", "2019-02", 0.5, ["v5"], {"wet": FLOOD}),
)
