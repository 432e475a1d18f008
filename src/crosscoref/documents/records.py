"""Documents as plain records, the form that they have in JSON Lines. Checks what users send."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from crosscoref.documents.types import KINDS, Document, Mention
from crosscoref.errors import CrosscorefError

MAX_CHARACTERS = 2_000_000
TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters a document"
FORMAT = 1
FORMAT_FIELD = "crosscoref_format"
_MENTION_FIELDS = ("start", "end", "text", "kind", "cluster", "score")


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
    """`text`, `id`, `group` and `title` name the fields to read."""
    record = {text: record} if isinstance(record, str) else record
    if not isinstance(record, Mapping):
        raise CrosscorefError(f"{place}: expected an object with a {text!r} field")
    try:
        record = plain(record)
    except (ValueError, RecursionError):
        raise CrosscorefError(f"{place}: a number is too long, or nesting too deep") from None
    if text not in record:
        fields = ", ".join(map(repr, list(record)[:12]))
        raise CrosscorefError(f"{place}: no {text!r} field among {fields}; see --text-column")
    if record.get(FORMAT_FIELD) not in (None, *range(FORMAT + 1)):
        raise CrosscorefError(f"{place}: written by a newer crosscoref; upgrade it")
    body = "" if record[text] is None else record[text]
    if not isinstance(body, str):
        raise CrosscorefError(f"{place}: {text!r} must be a string, not {type(body).__name__}")
    heading = (_name(record.get(title), place, title) if title else None) or ""
    if FORMAT_FIELD in record and body.startswith(heading):
        heading = ""  # our own output has it already
    heading += "\n\n" if heading and body else ""
    if len(heading) + len(body) > MAX_CHARACTERS:
        raise CrosscorefError(f"{place}: {TOO_LONG}; split it")
    mentions = record.get("mentions")
    # A table's text column that happens to be called "mentions" is just another field.
    given = not (mentions is None or isinstance(mentions, str))
    if given and not isinstance(mentions, list):
        raise CrosscorefError(f"{place}: 'mentions' must be a list")
    taken = {"text", "id", "group", FORMAT_FIELD, "mentions"}
    extra = {key: value for key, value in record.items() if key not in {*taken, text}}
    # Fields that the output's own would overwrite are kept under another name.
    read = {text, id, group, FORMAT_FIELD, *(["mentions"] if not isinstance(mentions, str) else [])}
    extra |= {f"input_{key}": record[key] for key in sorted(taken - read) if key in record}
    return Document(
        id=_name(record.get(id), place, id) or default_id,
        text=heading + body,
        group=_name(record.get(group), place, group) if group else None,
        mentions=_mentions(mentions or [], body, place, len(heading)) if given else None,
        extra=extra,
    )


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.group is not None:
        record["group"] = document.group
    if document.mentions is not None:
        record["mentions"] = [
            {
                "start": m.start,
                "end": m.end,
                "text": document.text[m.start : m.end],
                "kind": m.kind,
                "cluster": m.cluster,
                "score": m.score,
                **m.extra,
            }
            for m in document.mentions
        ]
    return record | document.extra | {FORMAT_FIELD: FORMAT}


def to_line(document: Document) -> str:
    line = json.dumps(to_record(document), ensure_ascii=False, default=str)
    # UTF-8 cannot hold half a surrogate pair, and some readers end a line at the others.
    return re.sub(r"[\ud800-\udfff\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n"


def plain(value: Any) -> Any:
    """What JSON can hold: arrays become lists, missing values null, and other objects text."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", None):
        return [plain(item) for item in value]
    if hasattr(value, "dtype") and hasattr(value, "item") and "time" not in str(value.dtype):
        value = value.item()  # NumPy's times would become counts of nanoseconds
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    text = value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)
    return value if isinstance(value, int) else None if text in ("NaT", "<NA>") else text


def _name(value: Any, place: str, field: str) -> str | None:
    if isinstance(value, list | dict):
        raise CrosscorefError(f"{place}: {field!r} must be a string or a number")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None


def _mentions(records: list[Any], text: str, place: str, shift: int) -> list[Mention]:
    mentions = []
    for number, record in enumerate(records, 1):
        here = f"{place}: mention {number}"
        if not isinstance(record, Mapping):
            raise CrosscorefError(f"{here}: expected an object with start, end and kind")
        start, end = (_offset(record.get(name), here, name) for name in ("start", "end"))
        if not 0 <= start < end <= len(text):
            raise CrosscorefError(
                f"{here}: offsets {start} to {end} are not a span of the {len(text)} characters"
            )
        if record.get("text") not in (None, text[start:end]):
            raise CrosscorefError(
                f"{here}: its text is {str(record['text'])[:40]!r} but its offsets give "
                f"{text[start:end][:40]!r}; offsets count code points"
            )
        if text[start:end].isspace():
            raise CrosscorefError(f"{here}: it is only white space")
        kind = str(record.get("kind")).strip().lower()
        if kind not in KINDS:
            raise CrosscorefError(
                f"{here}: kind must be event or entity, not {record.get('kind')!r}"
            )
        score = record.get("score")
        if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
            raise CrosscorefError(f"{here}: score must be a number from 0 to 1, not {score!r}")
        extra = {key: value for key, value in record.items() if key not in _MENTION_FIELDS}
        roles = extra.get("roles") or {}
        if not (isinstance(roles, dict) and all(isinstance(r, str | None) for r in roles.values())):
            extra["input_roles"] = extra.pop("roles")
        if not isinstance(extra.get("cluster_label"), str | None):
            extra["input_cluster_label"] = extra.pop("cluster_label")
        cluster = _name(record.get("cluster"), here, "cluster")
        mentions.append(Mention(start + shift, end + shift, kind, cluster, score, extra))
    return mentions


def _offset(value: Any, place: str, name: str) -> int:
    if isinstance(value, bool) or not re.fullmatch(r"-?\d{1,12}(\.0)?", str(value)):
        raise CrosscorefError(f"{place}: {name} must be a whole number, not {value!r}")
    return int(float(value))
