"""The commands that score clusters and compare systems: `score`, `evaluate` and `compare`."""

import json
import logging
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from crosscoref.errors import CrosscorefError

log = logging.getLogger(__name__)
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
_SINGLETONS = "Keep clusters of one mention, or drop them from both sides."
_NAMES = {"muc": "MUC", "b_cubed": "B-cubed", "ceaf_e": "CEAF-e", "lea": "LEA"}


def score(
    key: Annotated[Path, Argument(help="The true clusters: CoNLL, .jsonl or CorefUD's .conllu.")],
    response: Annotated[Path, Argument(help="The predicted clusters, likewise.")],
    singletons: Annotated[
        bool | None, Option(help=f"{_SINGLETONS} [default: keep, but drop with --heads]")
    ] = None,
    heads: Annotated[
        bool, Option("--heads", help="Match the key's mentions by their heads, not their spans.")
    ] = False,
    kind: Annotated[
        Literal["event", "entity"] | None, Option(help="Score one kind. [default: the key's]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a response against a key: MUC, B-cubed, CEAF-e, LEA and CoNLL F1."""
    from crosscoref.research.corpora.conll import has_singletons
    from crosscoref.research.evaluation import metrics
    from crosscoref.research.evaluation.pairs import read_sides

    gold, found = read_sides(key, response, kind, heads=heads)
    singletons = not heads if singletons is None else singletons
    if singletons and gold and found and has_singletons(gold) != has_singletons(found):
        only = key if has_singletons(gold) else response
        log.warning("only %s has singletons; --no-singletons drops them from both sides", only)
    scores = metrics.score(gold, found, singletons=singletons)
    if as_json:
        print(json.dumps(scores))
        return
    print(f"{'':<8}{'Recall':>10}{'Precision':>10}{'F1':>10}")
    for metric, name in _NAMES.items():
        print(f"{name:<8}" + "".join(f"{value:>10.2f}" for value in scores[metric].values()))
    print(f"{'CoNLL':<28}{scores['conll_f1']:>10.2f}")


def evaluate(
    models: Annotated[
        list[str],
        Argument(help="The shipped models accurate and fast, or exported models' folders."),
    ],
    sets: Annotated[
        str, Option(help="Corpora with their splits.")
    ] = "gum-dev,meantime-dev,gvc-dev",
    results: Annotated[
        Path | None,
        Option(
            help="The table for the scores. [default: metrics/articles.csv or chronologies.csv]"
        ),
    ] = None,
    chronologies: Annotated[
        Path | None, Option(help="Score chronologies instead, on these labelled stories.")
    ] = None,
) -> None:
    """Score models on whole articles, from raw text, beside the same-lemma baselines."""
    if chronologies:
        _evaluate_chronologies(models, chronologies, results or Path("metrics/chronologies.csv"))
        return
    from crosscoref.research.experiments.articles import score_articles
    from crosscoref.research.experiments.results import record

    line = "{:<15} {:<14}{:<8}{:>9}{:>12}{:>13}"
    print(line.format("Model", "Set", "Kind", "CoNLL F1", "Same lemma", "Heads found"))
    for model in models:
        for row in score_articles(model, [name.strip() for name in sets.split(",")]):
            record(results or Path("metrics/articles.csv"), [row], tuple(row)[:3], tuple(row))
            baseline = max(float(row[f"same_lemma_in_{scope}"]) for scope in ("story", "document"))
            print(line.format(*[*row.values()][:4], baseline, row["heads_found"]), flush=True)


def _evaluate_chronologies(models: list[str], labelled: Path, results: Path) -> None:
    from crosscoref.research.corpora.chronologies import read_chronologies
    from crosscoref.research.evaluation.chronologies import METHODS, score_method
    from crosscoref.research.experiments.results import record
    from crosscoref.resolve.resolver import Resolver

    stories, line = read_chronologies(labelled), "{:<15} {:<18}{:>7}{:>7}{:>9}"
    print(line.format("Model", "Rows", "Found", "Dated", "Sources"))
    for model in models:
        resolver = Resolver.load(model)
        resolved = [list(resolver.resolve(story.documents).documents) for story in stories]
        for name, method in METHODS.items():
            scores = {k: str(v) for k, v in score_method(method, stories, resolved).items()}
            row = {"model": model, "set": labelled.stem, "rows": name} | scores
            record(results, [row], tuple(row)[:3], tuple(row))
            print(line.format(model, name, *scores.values()), flush=True)


def compare(
    systems: Annotated[
        list[str],
        Argument(
            help="Each is an experiment with its seeds, a copy of data/output, a CoNLL file, or "
            "a .jsonl. The others are tested against the first."
        ),
    ],
    split: Annotated[
        str, Option(help="For experiments and data/output: dev, test, or one of corpus.score_on.")
    ] = "test",
    key: Annotated[
        Path | None, Option(help="The true clusters, for CoNLL files and .jsonl outputs.")
    ] = None,
    singletons: Annotated[bool, Option(help=_SINGLETONS)] = True,
    table: Annotated[
        Literal["markdown", "latex"] | None,
        Option(help="Print every metric, for a paper. [default: markdown, but for two systems]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare systems, with a paired bootstrap over topics and seeds."""
    from crosscoref.research.evaluation.paper import paper_tables
    from crosscoref.research.evaluation.significance import MIN_TOPICS
    from crosscoref.research.experiments.compare import compare as differences

    if table or len(systems) != 2:
        if as_json:
            raise CrosscorefError("--json takes two systems, and no --table")
        print(paper_tables(systems, split, key, singletons=singletons, style=table or "markdown"))
        return
    found = differences(systems[0], systems[1], split, key, singletons=singletons)
    if as_json:
        print(
            json.dumps(
                {
                    kind: vars(result) | {"difference": result.b - result.a}
                    for kind, result in found.items()
                }
            )
        )
        return
    protocol = "with" if singletons else "without"
    print(f"CoNLL F1 {protocol} singletons, chains cut at topics; sd is over seeds")
    print(f"{'':<8}{'A':<17}{'B':<17}{'B - A':<8}95% interval")
    for kind, result in found.items():
        means = ((result.a, result.spread_a), (result.b, result.spread_b))
        cells = [f"{mean:.2f}" + ("" if sd is None else f" (sd {sd:.2f})") for mean, sd in means]
        if result.low is None or result.high is None:
            verdict = f"none: it needs {MIN_TOPICS} topics, and there are {result.topics}"
        else:
            better = (
                "B is better"
                if result.low > 0
                else "A is better"
                if result.high < 0
                else "within noise"
            )
            verdict = f"{result.low:+.2f} to {result.high:+.2f}  {better}"
        print(f"{kind:<8}{cells[0]:<17}{cells[1]:<17}{result.b - result.a:<+8.2f}{verdict}")
    if any(None in (result.spread_a, result.spread_b) for result in found.values()):
        print("A system with one run adds no noise from seeds to the interval.")
