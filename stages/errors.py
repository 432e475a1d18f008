"""Analyses the errors on dev. Test's are left unread, so that nobody tunes on them."""

from collections import Counter

from crosscoref.documents.types import Mention
from crosscoref.files import write_json
from crosscoref.reading.syntax.spans import place
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.evaluation.error_analysis import Judged, link_errors, tally
from crosscoref.research.evaluation.error_page import write_errors
from crosscoref.research.evaluation.protocol import annotated_tokens, chains, key_chains
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.parses import read_parsed
from crosscoref.research.systems.detector.store import read_mentions
from crosscoref.research.tables import read_rows

from common import DATA, METRICS, SYNTAX, gold_path, write_plot


def main(plan: Plan) -> None:
    documents, found = read_corpus(gold_path("dev")), read_mentions(DATA / "clusters.parquet")
    groups = {row["document"]: row["group"] for row in read_rows(DATA / "groups.parquet")}
    parsed, tokens = read_parsed(SYNTAX), {d.id: annotated_tokens(d) for d in documents}
    errors = {}
    for kind in plan.scored:
        key, response = key_chains(documents, kind), chains(documents, found, kind)
        judged = []
        for mention in key | response:
            id_, first, last = mention
            start, end = tokens[id_][first][0], tokens[id_][last][1]
            span = place(parsed[id_], Mention(start, end, kind))
            pronoun = parsed[id_].pos[span.head] == "PRON"
            clusters = key.get(mention), response.get(mention)
            judged.append(Judged(id_, start, end, groups[id_], span.lemma, pronoun, *clusters))
        errors[kind] = list(link_errors(judged))
    write_errors(errors, documents, DATA / "errors.html")
    write_json(DATA / "reports/errors.json", {kind: tally(found) for kind, found in errors.items()})
    bars = Counter(f"{kind}: {e.error} ({e.cause})" for kind in errors for e in errors[kind])
    write_plot(
        METRICS / "plots/errors.csv", ("error", "count"), sorted(bars.items()) or [("none", 0)]
    )
