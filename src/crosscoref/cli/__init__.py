"""Runs the command line. A command imports heavy libraries only when it needs them."""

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
    help="Read a pile of news articles, and learn what happened, when, and who took part.\n\n"
    "To begin, try `crosscoref chronology FOLDER`. Add --help to any command to see its options.",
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
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + record.getMessage()


def main() -> None:
    handler, log = logging.StreamHandler(), logging.getLogger("crosscoref")
    handler.setFormatter(_Messages())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    atexit.register(gc.freeze)  # spares the garbage collector a last walk over every object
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
