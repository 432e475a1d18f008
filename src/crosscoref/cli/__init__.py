"""The command line. Commands import heavy libraries only when they run, so `--help` is instant."""

import atexit
import gc
import logging
import os
import sys

import typer

from crosscoref.cli import chronology, collection, questions, resolve
from crosscoref.cli.research import WithResearchCommands
from crosscoref.environment import collecting_seldom
from crosscoref.errors import CrosscorefError

app = typer.Typer(
    cls=WithResearchCommands,
    help="Find which mentions, across many documents, refer to the same event or entity.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    chronology.chronology,
    resolve.resolve,
    *collection.COMMANDS,
    *questions.COMMANDS,
):
    app.command()(command)


class _Messages(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "warning: " * (record.levelno >= logging.WARNING) + record.getMessage()


def main() -> None:
    handler, log = logging.StreamHandler(), logging.getLogger("crosscoref")
    handler.setFormatter(_Messages())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    atexit.register(gc.freeze)  # or it would walk every object once more, to free none
    try:
        try:
            with collecting_seldom():
                app()
        finally:
            sys.stdout.flush()  # so that a full disk is reported here
    except CrosscorefError as error:
        sys.exit(f"error: {' '.join(str(error).splitlines())}")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try to flush again
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
