"""Tables in the manual, each between `<!-- name -->` and `<!-- end -->`."""

from collections.abc import Callable
from pathlib import Path

from crosscoref.files import write_text

DOCS = Path(__file__).parents[1]
KINDS = ("event", "entity")


def table(header: str, rows: list[list[object]]) -> str:
    lines = [f"| {header} |", "|---" * len(rows[0]) + "|"]
    return "\n".join(lines + ["| " + " | ".join(map(str, row)) + " |" for row in rows])


def fill(page: Path, *builders: Callable[[], str]) -> None:
    text = page.read_text(encoding="utf-8")
    for build in builders:
        marker = f"<!-- {build.__name__} -->"
        before, _, rest = text.partition(marker)
        text = f"{before}{marker}\n{build()}\n{rest[rest.index('<!-- end -->') :]}"
    write_text(page, text)
