"""Gives each mention its head, and each event its roles."""

from typing import Any

from crosscoref.datasets.fetch import unpack
from crosscoref.experiments.plan import Plan
from crosscoref.files import write_json
from crosscoref.mentions.store import read_mentions
from crosscoref.roles.rules import from_parse, from_position, label_roles
from crosscoref.roles.swirl import agreement, coverage, swirl_labeller
from crosscoref.syntax.parsed import read_parsed
from crosscoref.syntax.spans import Span, place, write_spans

from common import DATA, SYNTAX


def main(plan: Plan) -> None:
    parsed = read_parsed(SYNTAX)
    options = {"corpus_types": plan.roles.types == "corpus", "any_head": plan.roles.heads == "root"}
    swirl = {
        id_: swirl_labeller(content.decode("utf-8", "replace"), parsed[id_])
        for id_, content in unpack(DATA / "raw/swirl.zip").items()
        if id_ in parsed
    }

    def label(name: str, *labellers: Any, with_swirl: bool = False) -> dict[str, list[Span]]:
        return {
            id_: label_roles(
                parsed[id_],
                [place(parsed[id_], mention, **options) for mention in mentions],
                ((swirl[id_],) if with_swirl else ()) + labellers,
            )
            for id_, mentions in read_mentions(DATA / f"mentions/{name}.parquet").items()
        }

    def flat(spans: dict[str, list[Span]]) -> list[Span]:
        return [span for found in spans.values() for span in found]

    for name in ("gold", "found"):
        spans = label(name, from_parse, from_position, with_swirl=bool(swirl))
        write_spans(DATA / f"spans/{name}.parquet", spans)
    report = {"coverage": coverage(flat(spans))}
    report["coverage_parser_alone"] = coverage(flat(label("found", from_parse)))
    if swirl:
        theirs = flat(label("found", with_swirl=True))
        ours = flat(label("found", from_parse, from_position))
        report["coverage_ours"], report["coverage_swirl_alone"] = coverage(ours), coverage(theirs)
        report["agreement_with_swirl"] = agreement(ours, theirs)
    write_json(DATA / "reports/roles.json", report)
