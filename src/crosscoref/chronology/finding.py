"""Finds one story's developments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from crosscoref.chronology.ranker import Ranker
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.documents.fields import cluster_id, originals, text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.types import EVENT, Document


def find_developments(
    documents: Sequence[Document], ranker: Ranker | None, ids: Iterator[str]
) -> list[Finding]:
    """Of one story's resolved documents. Without a ranker, the plain recipe weighs them."""
    original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
    by_id = {d.id: d for d in documents}
    quotes: dict[str, dict[str, Quote]] = defaultdict(dict)
    leads = {}
    for d in sorted(documents, key=lambda d: text_field(d, "document_date") or "~"):
        body = d.text.find("\n\n") + 1
        for m in d.mentions or ():
            if m.kind == EVENT and m.start >= body and text_field(m, "status") in (None, "stated"):
                start, end = sentence_range(d.text, m.start, m.end)
                start, end = end - len(d.text[start:end].lstrip()), len(d.text[:end].rstrip())
                quotes[cluster_id(d, m)].setdefault(d.id, Quote(d.id, start, end))
                leads.setdefault(d.id, (cluster_id(d, m), text_field(m, "date")))
    findings, seen = [], set()
    for id_, (event, stated) in leads.items():
        if event not in seen:
            seen.add(event)
            own = [quotes[event][d.id] for d in documents if d.id in quotes[event]]
            days = (text_field(by_id[q.document], "document_date") for q in own)
            reported, quote = min(filter(None, days), default=None), quotes[event][id_]
            development = Development(
                next(ids),
                documents[0].group,
                stated or reported,
                "text" if stated else "report",
                reported,
                *quote,
                by_id[id_].text[quote.start : quote.end],
                [q.document for q in own],
                list(dict.fromkeys(original[q.document] for q in own)),
                [event],
                round(len(own) / (len(own) + 1), 3),
            )
            findings.append(Finding(development, own))
    return findings
