"""Streams the rows of JSON, Parquet and DataFrames, each with its place for error messages."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from crosscoref.documents.records import MAX_CHARACTERS, TOO_LONG
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import open_text

Rows = Iterator[tuple[str, Any]]  # place, record
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_CHUNK = 1 << 20  # characters
_LONGEST_RECORD = 64 * MAX_CHARACTERS  # room for escapes and mentions
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")


def json_rows(path: Path, name: str) -> Rows:
    with open_text(path, name) as file:
        yield from json_values(file, name)


def json_values(file: IO[str], name: str) -> Rows:
    """JSON values one after another, or in one array, however they are spread over lines."""
    decoder = json.JSONDecoder()
    buffer, end, line = "", 0, 1  # `end` is how far the buffer has been read
    in_array = file_ended = False
    while True:
        start = found.start() if (found := _NEXT_VALUE.search(buffer, end)) else len(buffer)
        line += buffer.count("\n", end, start)
        if buffer.startswith("]" if in_array else "[", start):
            end, in_array = start + 1, not in_array
            continue
        try:
            value, end = decoder.raw_decode(buffer, start)
        except RecursionError:
            raise CrosscorefError(f"{name}:{line}: JSON is nested too deeply") from None
        except json.JSONDecodeError as error:
            unread = buffer[start:]
            # Unless a whole line follows the fault, the value may only go on in the next chunk.
            if not file_ended and buffer.count("\n", error.pos) < 2:
                if len(unread) > _LONGEST_RECORD:
                    raise CrosscorefError(f"{name}:{line}: {TOO_LONG}") from None
                chunk = file.read(max(_CHUNK, len(unread)))
                buffer, end, file_ended = unread + chunk, 0, not chunk
                continue
            if unread:
                line += buffer[start : error.pos].rstrip().count("\n")
                raise CrosscorefError(f"{name}:{line}: not valid JSON: {error.msg}") from None
            if in_array:
                cause = "the array is never closed, so the file may be cut short"
                raise CrosscorefError(f"{name}:{line}: {cause}") from None
            return
        except ValueError:
            raise CrosscorefError(f"{name}:{line}: a number is too long; quote it") from None
        yield f"{name}:{line}", value
        line += buffer.count("\n", start, end)


def frame_rows(frame: Any, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A pandas DataFrame's rows, with the named levels of its index."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    header = checked_header(frame.columns, columns, "the DataFrame")
    return (dict(zip(header, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def parquet_rows(path: Path, name: str, columns: Sequence[str]) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    partition = _partition(path, columns)
    try:
        with pq.ParquetFile(path) as file:
            header = checked_header(file.schema_arrow.names, columns, name)
            # pandas keeps an index of evenly spaced numbers in the metadata alone.
            indices = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            ranges = [index for index in indices if isinstance(index, dict) and index["name"]]
            batches = file.iter_batches(256)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
            for number, row in enumerate(rows):
                index = {r["name"]: r["start"] + number * r["step"] for r in ranges}
                cells = dict(zip(header, row.values(), strict=True))
                yield f"{name}: row {number + 1}", index | partition | cells
    except OverflowError:
        raise CrosscorefError(f"{name}: a date is outside the years 1 to 9999") from None
    except (pa.ArrowException, OSError) as error:
        raise CrosscorefError(f"{name}: not a Parquet file: {first_line(error)}") from None


def _partition(path: Path, columns: Sequence[str]) -> dict[str, str | None]:
    """The columns that a partitioned dataset keeps in its folders' names: date=2024-03-14."""
    folders = takewhile(lambda folder: "=" in folder.name, path.absolute().parents)
    pairs = [folder.name.split("=", 1) for folder in folders][::-1]
    names = respelled([unquote(name) for name, _ in pairs], columns)
    values = [None if value == _NO_PARTITION else unquote(value) for _, value in pairs]
    return dict(zip(names, values, strict=True))


def checked_header(names: Sequence[Any], columns: Sequence[str], place: str) -> list[str]:
    header = respelled([str(name).strip() for name in names], columns)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        cause = f"two columns have the same name, {repeated[0]!r}; rename one"
        raise CrosscorefError(f"{place}: {cause}")
    return header


def respelled(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Turns "TEXT" into "text", if that is one of the wanted `columns` and is not there already."""
    missing = [column for column in reversed(columns) if column not in names]
    spelling = {column.strip().lower(): column for column in missing}
    return [spelling.get(name.strip().lower(), name) for name in names]
