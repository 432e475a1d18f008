"""`crosscoref chronology`"""

import io
import logging
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosscoref.answers.brief import BRIEF_ENDINGS, write_brief
from crosscoref.chronology.developments import checked_date, select
from crosscoref.chronology.sections import sections
from crosscoref.chronology.types import Development
from crosscoref.cli.options import AsJson, Options, with_options
from crosscoref.cli.printing import development_lines, print_json, print_lines
from crosscoref.cli.questions import Since, Top, Until, open_source
from crosscoref.collection import store
from crosscoref.documents.clusters import Cluster
from crosscoref.documents.outputs import BRIEF, check_target, check_targets
from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.search import match
from crosscoref.errors import CrosscorefError, checked_top, counted
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
_STDIN = Path("-")
Arguments = Annotated[
    list[str],
    Argument(
        metavar="SOURCE... [STORY_OR_NAME]",
        help="Articles, as resolve takes them; or a collection, or what resolve wrote. "
        "Then, optionally, a story's id, a name, or words of a story's title.",
    ),
]
Brief = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write a brief: .html, .md, .docx or .csv."),
]


@partial(with_options, without=("threshold", "link_names", "known"))
def chronology(
    arguments: Arguments,
    options: Options,
    top: Top = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
    output: Brief = None,
) -> None:
    """List what happened, in order, with its sources."""
    checked_top(top)
    since, until = checked_date(since, "since"), checked_date(until, "until")
    if arguments[0] == "-" or "-" not in arguments:
        arguments = [_rewindable(arguments[0]), *arguments[1:]]
    resolved = _is_resolved(Path(arguments[0]))
    paths, query = _paths_and_query(arguments, resolved=resolved)
    if output:
        _check_brief(output, paths)

    title = None
    if resolved and len(paths) == 1:
        result = open_source(paths[0], query or "", events=True, developments=True)
        about = None if query is None else result._subject(query)
        entity = about if isinstance(about, Cluster) else None
        title = f"{entity.label} ({entity.id})" if entity else None
        found = result.developments(entity or query, top=top, since=since, until=until)
    else:
        result = _read_articles(paths, options, output)
        title, about_query = _matching(result, query)
        found = select(about_query, result.documents, top=top, since=since, until=until)

    arranged = sections(found, result.documents, title=title, together=bool(top))
    if output:
        write_brief(output, arranged, result.documents, since=since, until=until)
        log.info("Wrote %s to %s.", counted(len(found), "development"), output)
    if as_json:
        print_json(map(vars, found))
    elif not found:
        period = (since or until) and " was first reported in that period"
        log.info("No development%s.", period or " was found")
    elif not output:
        by_id = {document.id: document for document in result.documents}
        for number, (heading, rows) in enumerate(arranged):
            gap = ["", ""] if number else []
            print_lines([*gap, f"{heading}: {counted(len(rows), 'development')}"])
            print_lines(development_lines(rows, by_id))


def _is_resolved(path: Path) -> bool:
    """Whether it is a collection or an output of `resolve`, which hold their developments."""
    if path == _STDIN:
        first_line = sys.stdin.buffer.readline()
        sys.stdin.buffer.seek(0)
    elif path.is_file():
        with path.open("rb") as file:
            first_line = file.readline()
    else:
        return False
    return store.is_database(path) or f'"{FORMAT_FIELD}"'.encode() in first_line


def _rewindable(argument: str) -> str:
    """A pipe can be read only once, so its content is kept, and stands as standard input."""
    if argument != "-" and not Path(argument).is_fifo():
        return argument
    content = sys.stdin.buffer.read() if argument == "-" else Path(argument).read_bytes()
    sys.stdin = io.TextIOWrapper(io.BytesIO(content))
    return "-"


def _paths_and_query(arguments: list[str], *, resolved: bool) -> tuple[list[Path], str | None]:
    """The last of several arguments is a query, unless it is a file or is spelt like one."""
    *others, last = arguments
    if resolved and len(others) == 1:  # a name may happen to be a folder's too
        is_path = bool(Path(last).suffix) and Path(last).is_file()
    else:
        misspelt = "/" in last or Path(last).suffix in {Path(p).suffix for p in others} - {""}
        is_path = not others or last == "-" or Path(last).exists() or misspelt
    return ([*map(Path, arguments)], None) if is_path else ([*map(Path, others)], last)


def _check_brief(output: Path, inputs: list[Path]) -> None:
    if output.suffix.lower() not in BRIEF_ENDINGS:
        raise CrosscorefError(f"{output}: a brief's name must end in {', '.join(BRIEF_ENDINGS)}")
    check_targets([output], inputs)
    check_target(output, BRIEF)


def _read_articles(paths: list[Path], options: Options, output: Path | None) -> Result:
    from crosscoref.resolve.chronicle import chronicle

    if collection := next(filter(store.is_database, paths), None):
        raise CrosscorefError(f"{collection}: a collection must be the only source")
    documents = options.read(paths, skip=[output] if output else [])
    used = ("groups", "date_column", "workers", "scheduler")
    return chronicle(documents, model=options.model, **{k: options.keywords[k] for k in used})


def _matching(result: Result, query: str | None) -> tuple[str | None, list[Development]]:
    """A title and its developments. Articles have no entities yet, so a name is sought as words."""
    everything = [finding.development for finding in result._findings]
    if query is None:
        return None, everything
    if query in result.story_titles:
        return None, [d for d in everything if d.story == query]
    titled = {s for s, title in result.story_titles.items() if match(query, (), [title], ())}
    found = [d for d in everything if d.story in titled or match(query, (), [d.sentence], ())]
    if not found:
        raise CrosscorefError(f"{query}: no such file, and no story or development matches it")
    return query, found
