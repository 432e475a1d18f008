"""The manual says what the code does. `make manual` rewrites the outputs that it shows."""

import re
import shlex
import subprocess
import sys

import pytest

from helpers import ROOT

SCRIPTS = ROOT / "docs/scripts"
sys.path.append(str(SCRIPTS))

from build_manual import agree  # noqa: E402
from reference import commands  # noqa: E402
from running import ExampleError, with_real_outputs  # noqa: E402

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_examples_print_what_the_manual_shows_and_the_reference_is_current():
    command = [sys.executable, SCRIPTS / "build_manual.py", "--check"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_commands_that_are_not_run_have_real_names_and_options():
    by_name = commands()
    for page in PAGES:
        for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S):
            for line in re.findall(r"^ *crosscoref ([^|>\n]*)", block.replace("\\\n", ""), re.M):
                name, *words = shlex.split(line, comments=True)
                known = {o for p in by_name[name].params for o in (*p.opts, *p.secondary_opts)}
                used = {word for word in words if re.fullmatch(r"--?[a-zA-Z][\w-]*", word)}
                assert used <= known | {"--help"}, f"{page.name}: crosscoref {line}"


def test_only_last_digits_may_differ():
    assert agree("score 0.91 in e4", "score 0.92 in e4")
    assert not agree("score 0.91 in e4", "score 0.95 in e4")
    assert not agree("score 0.91 in e4", "score 0.91 in e5")
    assert not agree("2024-03-18  They walked out", "2024-03-19  They walked out")


def test_a_page_follows_an_id_that_has_changed():
    def page(id_, output):
        return (
            "```sh\nprintf 'e1 Ann\\ne7 Bob\\n'\n```\n\n"
            f"<!-- {id_}: Bob -->\nBob is `{id_}`.\n\n"
            f"```python\nprint('{id_}'.upper())\n```\n\n```text\n{output}\n```\n"
        )

    assert with_real_outputs(page("e2", "stale")) == page("e7", "E7")


@pytest.mark.parametrize("page", ["```sh\nfalse\n```", "<!-- e1: Nobody -->"])
def test_a_broken_example_is_an_error(page):
    with pytest.raises(ExampleError):
        with_real_outputs(page)
