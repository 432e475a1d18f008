"""Rewrites the manual's generated reference, and every output that its examples show.

python docs/scripts/build_manual.py                    # all pages, as `make manual` does
python docs/scripts/build_manual.py docs/tutorial.md   # only these
python docs/scripts/build_manual.py --check            # write nothing, and fail if one is stale
"""

import argparse
import difflib
import math
import os
import re
import sys
from pathlib import Path

from crosscoref.files import write_text

from pages import DOCS
from reference import commands_page, python_page
from running import ExampleError, with_real_outputs

GENERATED = {
    DOCS / "reference/commands.md": commands_page,
    DOCS / "reference/python.md": python_page,
}
WITH_EXAMPLES = sorted([DOCS.parent / "README.md", *DOCS.glob("*.md"), *DOCS.glob("guides/*.md")])
_DECIMAL = re.compile(r"(\d+\.\d+)")
_DAY_OF_CORRECTION = re.compile(r"^( +\d+  )\d{4}-\d\d-\d\d", re.M)  # it is the day of the run


def agree(shown: str, printed: str) -> bool:
    """Whether two pages are the same, but for last digits, which differ between processors."""
    ours, theirs = (
        _DECIMAL.split(_DAY_OF_CORRECTION.sub(r"\1", text)) for text in (shown, printed)
    )
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), abs_tol=0.015)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    # The default precision depends on the processor, and the line length on the terminal.
    os.environ.update(CROSSCOREF_PRECISION="float32", CROSSCOREF_DEVICE="cpu", COLUMNS="100")

    faults = []
    for page in [page.resolve() for page in arguments.pages] or [*GENERATED, *WITH_EXAMPLES]:
        name, old = page.relative_to(DOCS.parent), page.read_text(encoding="utf-8")
        try:
            new = GENERATED[page]() if page in GENERATED else with_real_outputs(old)
        except ExampleError as error:
            faults.append(f"{name}: {error}")
            continue
        if agree(old, new):
            continue
        if arguments.check:
            changes = difflib.unified_diff(old.splitlines(True), new.splitlines(True), n=1)
            faults.append(f"{name} is stale; run `make manual`\n{''.join(changes)}")
        else:
            write_text(page, new)
            print(f"Rewrote {name}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
