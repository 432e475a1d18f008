"""Streams the rows of JSON Lines, JSON arrays, CSV, TSV and Parquet, each with its place."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crosscoref.documents.records import MAX_CHARACTERS
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import open_text

Rows = Iterator[tuple[str, Any]]  # place, record
_CHUNK = 1 << 20
_LONGEST_RECORD = 64 * MAX_CHARACTERS  # room for escapes and mentions


def json_rows(path: Path, name: str) -> Rows:
    """JSON values one after another, or in one array, however they are spread over lines."""
    decoder = json.JSONDecoder()
    with open_text(path, name) as file:
        buffer, at, line, ended = "", 0, 1, False
        in_array: bool | None = None
        while True:
            gap = re.compile(r"[\s,\ufeff]*").match(buffer, at)
            assert gap
            line, at = line + gap[0].count("\n"), gap.end()
            if at < len(buffer) and buffer[at] == ("]" if in_array else "["):
                at, in_array = at + 1, not in_array
                continue
            try:
                value, end = decoder.raw_decode(buffer, at)
            except RecursionError:
                raise CrosscorefError(f"{name}:{line}: JSON is nested too deeply") from None
            except json.JSONDecodeError as error:
                # A fault with a whole line after it is not for want of more text.
                if not ended and buffer.count("\n", error.pos) < 2:
                    if len(buffer) - at > _LONGEST_RECORD:
                        raise CrosscorefError(f"{name}:{line}: the record is too long") from None
                    more = file.read(max(_CHUNK, len(buffer) - at))
                    buffer, at, ended = buffer[at:] + more, 0, not more
                    continue
                if at < len(buffer):
                    line += buffer[at : error.pos].rstrip().count("\n")
                    raise CrosscorefError(f"{name}:{line}: not valid JSON: {error.msg}") from None
                if in_array:
                    raise CrosscorefError(f"{name}:{line}: the array is never closed") from None
                return
            yield f"{name}:{line}", value
            line, at = line + buffer.count("\n", at, end), end


def table_rows(path: Path, name: str, columns: tuple[str, ...]) -> Rows:
    """CSV or TSV, whose header is the first row that has `columns[0]`.

    Headers that match one of `columns` but for case and spaces are spelled as it is.
    """
    csv.field_size_limit(MAX_CHARACTERS + 1)
    with open_text(path, name) as file:
        head = list(islice(file, 20))
        if not "".join(head).strip():
            return
        skipped, delimiter, header = _find_header(head, name, columns)
        if len(named := [cell for cell in header if cell]) != len(set(named)):
            raise CrosscorefError(f"{name}:{skipped + 1}: two columns have the same name")
        quoting: Any = csv.QUOTE_MINIMAL
        if delimiter == "\t" and not _quotes_are_sound(path, name):
            quoting = csv.QUOTE_NONE  # many TSV writers never quote
        lines = chain(head[skipped + 1 :], file)
        reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
        while True:
            place = f"{name}:{skipped + reader.line_num + 2}"
            try:
                row = next(reader, None)
            except csv.Error as error:
                limit = f"longer than the limit of {MAX_CHARACTERS:,} characters a document"
                cause = limit if "limit" in str(error) else f"unbalanced quotes ({error})"
                raise CrosscorefError(f"{place}: {cause}") from None
            if row is None:
                return
            if not "".join(row).strip():
                continue
            if any(row[len(header) :]) or any(header[len(row) :]):
                raise CrosscorefError(f"{place}: {len(row)} cells under {len(named)} column names")
            yield place, {key: cell for key, cell in zip(header, row, strict=False) if key}


def _find_header(
    head: list[str], name: str, columns: tuple[str, ...]
) -> tuple[int, str, list[str]]:
    spelling = {column.strip().lower(): column for column in columns}
    delimiters = "\t,;|" if name.lower().endswith((".tsv", ".tab")) else ",;\t|"
    for number, line in enumerate(head):
        for delimiter in delimiters:
            cells = [c.strip() for c in next(csv.reader([line[:10_000]], delimiter=delimiter), [])]
            header = [spelling.get(cell.lower(), cell) for cell in cells]
            if columns[0] in header:
                return number, delimiter, header
    raise CrosscorefError(f"{name}:1: no {columns[0]!r} column in {head[0].strip()[:80]!r}")


def _quotes_are_sound(path: Path, name: str) -> bool:
    with open_text(path, name) as file:
        try:
            for _ in csv.reader(file, delimiter="\t", strict=True):
                pass
        except csv.Error:
            return False
    return True


def parquet_rows(path: Path, name: str) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(256) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                # NaN, the only value unequal to itself, has no spelling in JSON.
                yield f"{name}: row {number}", {k: v if v == v else None for k, v in row.items()}
    except (pa.ArrowException, OSError) as error:
        raise CrosscorefError(f"{name}: not a Parquet file: {first_line(error)}") from None
