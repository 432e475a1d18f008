"""Resolved documents written by hand, so that tests of what follows `resolve` need no model."""

import re

from crosscoref import Document, Mention, Result
from crosscoref.documents.types import ROLES

LABELS = {"e1": "Acme Corp", "e2": "Bolt", "e3": "Leeds", "e4": "Zoë O’Hara", "v1": "bought"}
TYPES = {"e1": "organization", "e2": "organization", "e3": "place", "e4": "person"}


def marked(id_, source, group="story-1", **extra):
    """A mention is `[words|cluster field=value ...]`. An entity's capitalised words are a name."""
    text, mentions = "", []
    for plain, words, notes in re.findall(r"([^\[]*)(?:\[([^|]*)\|([^\]]*)\])?", source):
        text += plain
        if not words:
            continue
        cluster, *pairs = notes.split()
        fields = dict(pair.split("=") for pair in pairs)
        fields["cluster_label"] = LABELS.get(cluster, words)
        if "link_score" in fields:
            fields["link_score"] = float(fields["link_score"])
        if cluster[0] == "v":
            roles = {role: fields.pop(role) for role in ROLES if role in fields}
            kind, fields = "event", {"status": "stated", "roles": roles} | fields
        else:
            name = {"name": words} if words[0].isupper() else {}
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
