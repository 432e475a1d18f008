"""The research commands: `crosscoref score`, `evaluate`, `experiment` and `compare`."""

import typer

from crosscoref.research.commands import evaluate, experiment

app = typer.Typer(add_completion=False, rich_markup_mode=None)
for command in (evaluate.score, evaluate.evaluate, experiment.experiment, evaluate.compare):
    app.command()(command)
