"""Turns records, as JSON Lines holds them, into Documents and back. Checks what users send."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from crosscoref.documents.types import KINDS, Document, Mention
from crosscoref.errors import CrosscorefError, listed

MAX_CHARACTERS = 2_000_000
TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters a document; split it"
FORMAT = 1
FORMAT_FIELD = "crosscoref_format"
_DOCUMENT_FIELDS = ("group", "id", "mentions", "text", FORMAT_FIELD)
_MENTION_FIELDS = ("start", "end", "text", "kind", "cluster", "score")
_WHOLE_NUMBER = re.compile(r"-?\d{1,12}(\.0)?")
# UTF-8 cannot hold half a surrogate pair, and some readers end a line at the others.
_ESCAPED = re.compile(r"[\ud800-\udfff\x85\u2028\u2029]")


def from_record(
    record: Any,
    place: str,
    default_id: str,
    *,
    text: str = "text",
    id: str = "id",
    group: str | None = "group",
    title: str | None = None,
) -> Document:
    """Checks a record and makes a Document of it.

    `text`, `id`, `group` and `title` name the fields to read. `place` opens each error message.
    """
    record = _checked_record(record, place, text)
    body = "" if record[text] is None else record[text]
    if not isinstance(body, str):
        raise CrosscorefError(f"{place}: {text!r} must be a string, not {type(body).__name__}")
    heading = _as_name(record, title, place) or ""
    if FORMAT_FIELD in record and body.startswith(heading):
        heading = ""  # an earlier run has put it there
    if heading and body:
        heading += "\n\n"
    if len(heading) + len(body) > MAX_CHARACTERS:
        raise CrosscorefError(f"{place}: {TOO_LONG}")

    fields_read, mentions = {text, id, group, FORMAT_FIELD}, None
    # A table's column of text that happens to be called "mentions" is just another field.
    if not isinstance(given := record.get("mentions"), str):
        fields_read.add("mentions")
        mentions = None if given is None else _mentions(given, body, place, len(heading))
    extra = {name: value for name, value in record.items() if name not in (*_DOCUMENT_FIELDS, text)}
    # Fields that the output's own would overwrite are kept under another name.
    displaced = (name for name in _DOCUMENT_FIELDS if name in record and name not in fields_read)
    extra |= {f"input_{name}": record[name] for name in displaced}
    id_ = _as_name(record, id, place) or default_id
    return Document(id_, heading + body, _as_name(record, group, place), mentions, extra)


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.group is not None:
        record["group"] = document.group
    if document.mentions is not None:
        record["mentions"] = [
            {
                "start": mention.start,
                "end": mention.end,
                "text": document.text[mention.start : mention.end],
                "kind": mention.kind,
                "cluster": mention.cluster,
                "score": mention.score,
                **mention.extra,
            }
            for mention in document.mentions
        ]
    return record | document.extra | {FORMAT_FIELD: FORMAT}


def to_line(document: Document) -> str:
    line = json.dumps(to_record(document), ensure_ascii=False, default=str)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def plain(value: Any) -> Any:
    """A value as JSON can hold it: arrays become lists, missing values None, and the rest text."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", None):
        return [plain(item) for item in value]
    if hasattr(value, "dtype") and hasattr(value, "item") and "time" not in str(value.dtype):
        value = value.item()  # a NumPy scalar; a time would become a count of nanoseconds
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    # For an integer that is too long to write out, this raises ValueError.
    text = value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)
    if isinstance(value, int):
        return value
    return None if text in ("NaT", "<NA>") else text


def _checked_record(record: Any, place: str, text: str) -> dict[str, Any]:
    record = {text: record} if isinstance(record, str) else record
    if not isinstance(record, Mapping):
        raise CrosscorefError(f"{place}: expected an object with a {text!r} field")
    try:
        record = plain(record)
    except (ValueError, RecursionError):
        raise CrosscorefError(f"{place}: a number is too long, or nesting too deep") from None
    if text not in record:
        advice = "name the right one with --text-column"
        raise CrosscorefError(f"{place}: no {text!r} field among {listed(record)}; {advice}")
    if record.get(FORMAT_FIELD) not in (None, *range(FORMAT + 1)):
        raise CrosscorefError(f"{place}: written by a newer crosscoref; upgrade it")
    return record


def _as_name(record: Mapping[Any, Any], field: str | None, place: str) -> str | None:
    """A field's value as a string, or None if it is empty. A table's 7.0 is "7"."""
    value = record.get(field)
    if isinstance(value, list | dict):
        raise CrosscorefError(f"{place}: {field!r} must be a string or a number")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None


def _mentions(records: Any, text: str, place: str, shift: int) -> list[Mention]:
    """Checks a record's mentions, and moves them by `shift`, the length of a prefixed title."""
    if not isinstance(records, list):
        raise CrosscorefError(f"{place}: 'mentions' must be a list")
    numbered = enumerate(records, 1)
    return [_mention(record, text, f"{place}: mention {n}", shift) for n, record in numbered]


def _mention(record: Any, text: str, place: str, shift: int) -> Mention:
    if not isinstance(record, Mapping):
        raise CrosscorefError(f"{place}: expected an object with start, end and kind")
    start, end = _offset(record, "start", place), _offset(record, "end", place)
    if not 0 <= start < end <= len(text):
        raise CrosscorefError(
            f"{place}: offsets {start} to {end} are not a span of the {len(text)} characters"
        )
    if record.get("text") not in (None, text[start:end]):
        raise CrosscorefError(
            f"{place}: its text is {str(record['text'])[:40]!r} but its offsets give "
            f"{text[start:end][:40]!r}; offsets count code points, as Python does"
        )
    if text[start:end].isspace():
        raise CrosscorefError(f"{place}: it is only white space")
    kind, score = str(record.get("kind")).strip().lower(), record.get("score")
    if kind not in KINDS:
        raise CrosscorefError(f"{place}: kind must be event or entity, not {record.get('kind')!r}")
    if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        raise CrosscorefError(f"{place}: score must be a number from 0 to 1, not {score!r}")
    extra = {name: value for name, value in record.items() if name not in _MENTION_FIELDS}
    # The output replaces these two, so a user's value of another form moves to another name.
    roles = extra.get("roles") or {}
    if not (isinstance(roles, dict) and all(isinstance(id_, str | None) for id_ in roles.values())):
        extra["input_roles"] = extra.pop("roles")
    if not isinstance(extra.get("cluster_label"), str | None):
        extra["input_cluster_label"] = extra.pop("cluster_label")
    cluster = _as_name(record, "cluster", place)
    return Mention(start + shift, end + shift, kind, cluster, score, extra)


def _offset(record: Mapping[str, Any], name: str, place: str) -> int:
    value = record.get(name)
    if not _WHOLE_NUMBER.fullmatch(str(value)):
        raise CrosscorefError(f"{place}: {name} must be a whole number, not {value!r}")
    return int(float(value or 0))
