"""Gives each event its roles, date and status."""

from collections.abc import Callable
from dataclasses import replace

from crosscoref.files import read_json, write_json
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.roles.rules import RULES, from_parse, label_roles
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.corpora.fetch import unpack
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.article import Article
from crosscoref.research.features.cached import encoded_articles
from crosscoref.research.features.parses import read_spans, write_spans
from crosscoref.research.features.swirl import agreement, coverage, swirl_labeller
from crosscoref.research.systems.rules import steps

from common import DATA


def main(plan: Plan) -> None:
    spans = {name: read_spans(DATA / f"chains/{name}.parquet") for name in ("gold", "found")}
    model = RoleModel.load(DATA / "labeller") if plan.roles.source == "learned" else None
    read = encoded_articles(spans["gold"] | spans["found"], vectors=bool(model))
    output = unpack(DATA / "raw/swirl.zip")
    swirl = {
        a.id: (swirl_labeller(output[a.id].decode("utf-8", "replace"), a.parsed),)
        for a in read
        if a.id in output
    }

    def each(name: str, label: Callable[[Article], list[Span]]) -> dict[str, list[Span]]:
        return {
            a.id: label(replace(a, spans=spans[name][a.id])) for a in read if a.id in spans[name]
        }

    def flat(found: dict[str, list[Span]]) -> list[Span]:
        return [span for listed in found.values() for span in listed]

    for name in ("gold", "found"):
        found = each(name, lambda a: steps.label(a, model, swirl.get(a.id, ()) + RULES).spans)
        write_spans(DATA / f"spans/{name}.parquet", found)
    parser = flat(each("found", lambda a: label_roles(a.parsed, a.spans, (from_parse,))))
    report = {"coverage": coverage(flat(found)), "coverage_parser_alone": coverage(parser)}
    if swirl:
        theirs = flat(each("found", lambda a: label_roles(a.parsed, a.spans, swirl[a.id])))
        ours = flat(each("found", lambda a: label_roles(a.parsed, a.spans)))
        report["coverage_ours"], report["coverage_swirl_alone"] = coverage(ours), coverage(theirs)
        report["agreement_with_swirl"] = agreement(ours, theirs)
    if model:
        report["propbank"] = read_json(DATA / "labeller/scores.json")
    write_json(DATA / "reports/roles.json", report)
