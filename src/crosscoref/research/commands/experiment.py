"""The command `experiment`, which runs variants of the pipeline and prints their scores."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosscoref.errors import CrosscorefError


def experiment(
    variants: Annotated[
        list[str],
        Argument(help="Names from variants.yaml, such as lemma, default or reader."),
    ],
    set_param: Annotated[
        list[str] | None,
        Option("--set-param", "-S", metavar="KEY=VALUE", help="Change a parameter."),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Run this many seeds of each.")] = 1,
    groups: Annotated[
        str,
        Option(help="Score each with these values of groups.method, such as predicted,published."),
    ] = "",
    stand_ins: Annotated[
        bool,
        Option("--stand-ins", help="Use variants.yaml's stand-ins for GloVe, ELMo and Chirps."),
    ] = False,
    results: Annotated[Path, Option(help="The table that gets the scores.")] = Path(
        "metrics/results.csv"
    ),
    export: Annotated[Path | None, Option(help="Copy the trained model to this folder.")] = None,
) -> None:
    """Run variants as named DVC experiments, from the root of a clone."""
    if not find_spec("dvc"):
        raise CrosscorefError("experiments need the extra `pipeline`: pip install '.[pipeline]'")
    from crosscoref.research.experiments import sweep
    from crosscoref.research.experiments.variants import parse_overrides

    methods = [method.strip() for method in groups.split(",") if method.strip()]
    overrides = parse_overrides(set_param or [])
    planned = sweep.plan_experiments(
        variants, overrides, seeds=seeds, groups=methods, use_stand_ins=stand_ins
    )
    if export and len(planned) > 1:
        raise CrosscorefError("--export takes one experiment at a time")
    if export and _is_taken(export):
        raise CrosscorefError(f"{export}: it exists and is not a model folder; choose another")
    finished = list(sweep.run_experiments(planned, results))
    width = max(len("Experiment"), *(len(run.name) for run in planned)) + 2
    split_width = max([len("Split"), *(len(row["split"]) for _, rows in finished for row in rows)])
    line = f"{{:<{width}}}{{:<{split_width + 2}}}{{:<8}}{{:>9}}{{:>15}}  {{}}"
    print(line.format("Experiment", "Split", "Kind", "CoNLL F1", "No singletons", "Stand-ins"))
    for run, rows in finished:
        for row in rows:
            shown = ("split", "kind", "conll_f1", "conll_f1_no_singletons", "stand_ins")
            print(line.format(run.name, *(row[column] for column in shown)).rstrip())
    if failed := [run.name for run, rows in finished if not rows]:
        raise CrosscorefError(f"failed: {', '.join(failed)}; the cause is above")
    if export:
        sweep.export(planned[0], export)


def _is_taken(folder: Path) -> bool:
    """Whether it holds something other than a model. An export may replace only a model."""
    filled = folder.is_file() or (folder.is_dir() and any(folder.iterdir()))
    return filled and not (folder / "model.json").exists()
