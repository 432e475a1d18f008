"""Writes the reference of the commands from their help, and of Python from the docstrings."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import typer

import crosscoref
from crosscoref.answers.evidence import Sentence
from crosscoref.cli import app
from crosscoref.collection.history import Correction
from crosscoref.collection.news import Added
from crosscoref.documents.clusters import Occurrence
from crosscoref.documents.sources import Source

from pages import table

_GENERATED = "<!-- `make manual` writes this page from the source, so change it there. -->"
_COMMANDS = """Each command prints the same with `--help`. A command that fails prints one line that
names the file and the cause, and exits with a status other than 0. For examples, see the
[tutorial](../tutorial.md) and the [guides](../README.md#guides)."""
_PYTHON = """These names can be imported from `crosscoref`. Everything else in the package is
internal, and may change. For examples, see [Use it from Python](../guides/python.md)."""
_FIRST = ("Resolver", "chronicle", "Result", "Collection", "Document", "Mention", "Cluster")
_RETURNED = (Added, Correction, Occurrence, Source, Sentence)
_SECTION = re.compile(r"^(Args|Attributes|Returns|Raises|Yields):\n", re.M)
_ITEM = re.compile(r"^    (\*?\w+(?:, \w+)*): ", re.M)
_FIELD = re.compile(r"^    ([a-z]\w*): (.+?)(?: = .+?)?(?:  # (.+))?$", re.M)


def commands() -> dict[str, Any]:
    program = typer.main.get_command(app)
    return {name: program.get_command(None, name) for name in program.list_commands(None)}


def commands_page() -> str:
    summaries = [
        [f"[`{name}`](#{name})", command.get_short_help_str(limit=200)]
        for name, command in commands().items()
    ]
    parts = ["# Commands", _GENERATED, _COMMANDS, table("Command | What it does", summaries)]
    for name, command in commands().items():
        context = typer.Context(command, info_name=name)
        usage = " ".join(["crosscoref", name, *command.collect_usage_pieces(context)])
        records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
        rows = [[f"`{_cell(words)}`", _cell(meaning)] for words, meaning in records]
        parts += [f"## {name}", f"```text\n{usage}\n```", inspect.cleandoc(command.help)]
        parts.append(table("Argument or option | Meaning", rows))
    return "\n\n".join(parts) + "\n"


def python_page() -> str:
    parts = ["# Python API", _GENERATED, _PYTHON]
    for name in dict.fromkeys([*_FIRST, *crosscoref.__all__]):
        value = getattr(crosscoref, name)
        parts += [f"## {name}", *(_class(value) if inspect.isclass(value) else _call(name, value))]
    parts += ["## Returned types", "You get these from the methods above, and never make them."]
    for class_ in _RETURNED:
        parts += [f"### {class_.__name__}", *_class(class_, heading="####")]
    return "\n\n".join(filter(None, parts)) + "\n"


def _class(class_: type, heading: str = "###") -> Iterator[str]:
    name, own = class_.__name__, vars(class_)
    fields = _fields(class_)
    if "__init__" in own and not fields and "load" not in own:
        yield _signature(name, class_.__init__).replace(" -> None", "").replace("def ", "class ")
    made_up = (class_.__doc__ or "").startswith(f"{name}(")  # as a dataclass does if it has none
    summary, *sections = _SECTION.split("" if made_up else inspect.cleandoc(class_.__doc__ or ""))
    yield _docstring(summary)
    if fields:
        meanings = dict(_items(sections[1])) if sections else {}
        rows = [
            [f"`{field}`", f"`{_cell(_plain(type_))}`", _cell(meanings.get(field, comment))]
            for field, type_, comment in fields
        ]
        yield table("Field | Type | Meaning", rows)
    elif sections:
        yield from map(_section, sections[::2], sections[1::2])
    for member in (member for member in own if not member.startswith("_")):
        value = getattr(class_, member)
        if getter := getattr(value, "fget", None) or getattr(value, "func", None):
            type_ = _plain(inspect.formatannotation(inspect.signature(getter).return_annotation))
            yield from (f"{heading} {name}.{member}", f"```python\n{member}: {type_}\n```")
            yield _docstring(getter.__doc__)
        elif inspect.isroutine(value):
            yield from (f"{heading} {name}.{member}", *_call(member, value))


def _fields(class_: type) -> list[tuple[str, str, str]]:
    """Each field's name, type and comment, as they stand in the source."""
    ours = [base for base in reversed(class_.__mro__) if base.__module__.startswith("crosscoref")]
    sources = (inspect.getsource(base).partition("    def ")[0] for base in ours)
    return [field for source in sources for field in _FIELD.findall(source.rpartition('"""')[2])]


def _call(name: str, function: Any) -> list[str]:
    return [_signature(name, function), _docstring(function.__doc__)]


def _signature(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    parameters, written = [], ""
    for parameter in signature.parameters.values():
        if parameter.kind == parameter.KEYWORD_ONLY and "*" not in written:
            parameters.append("*")
        if parameter.name != "self":
            typed, equals, default = str(parameter).partition(" = ")
            parameters.append(_plain(typed) + equals + default.replace("'", '"'))
        written = ", ".join(parameters)
    returned = _plain(inspect.formatannotation(signature.return_annotation))
    if len(name + written + returned) > 80:
        written = "\n" + "".join(f"    {parameter},\n" for parameter in parameters)
    return f"```python\ndef {name}({written}) -> {returned}: ...\n```"


def _plain(annotation: str) -> str:
    """Without the modules of types, and without the quotes around a forward reference."""
    annotation = re.sub(r"\b(?:[a-z_]+\.)+(?=\w)", "", annotation).replace("'", '"')
    return annotation if "Literal" in annotation else annotation.replace('"', "")


def _docstring(text: str | None) -> str:
    """A docstring in Google's style, as Markdown."""
    summary, *sections = _SECTION.split(inspect.cleandoc(text or ""))
    return "\n\n".join([summary.strip(), *map(_section, sections[::2], sections[1::2])])


def _section(title: str, body: str) -> str:
    if title in ("Returns", "Yields"):
        return f"**{title}:** {_cell(body)}"
    rows = [[f"`{name}`", _cell(meaning)] for name, meaning in _items(body)]
    column = {"Args": "Argument", "Attributes": "Attribute", "Raises": "Raises"}[title]
    return table(f"{column} | Meaning", rows)


def _items(body: str) -> list[tuple[str, str]]:
    """The names of a section, each with its description."""
    _, *parts = _ITEM.split(body)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [(name, meaning) for names, meaning in pairs for name in names.split(", ")]


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")
