"""Streams the rows of JSON, CSV, TSV, Parquet and DataFrames, each with its place."""

import csv
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from crosscoref.documents.records import MAX_CHARACTERS, TOO_LONG
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import open_text

log = logging.getLogger(__name__)
Rows = Iterator[tuple[str, Any]]  # place, record
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_CHUNK = 1 << 20
_LONGEST_RECORD = 64 * MAX_CHARACTERS  # room for escapes and mentions


def json_rows(path: Path, name: str) -> Rows:
    with open_text(path, name) as file:
        yield from json_values(file, name)


def json_values(file: IO[str], name: str) -> Rows:
    """JSON values one after another, or in one array, however they are spread over lines."""
    decoder = json.JSONDecoder()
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
        except ValueError:
            raise CrosscorefError(f"{name}:{line}: a number is too long") from None
        yield f"{name}:{line}", value
        line, at = line + buffer.count("\n", at, end), end


def table_rows(path: Path, name: str, columns: Sequence[str]) -> Rows:
    with open_text(path, name) as file:
        yield from table_values(file, name, columns, tabs=path.suffix == ".tsv")


def table_values(file: IO[str], name: str, columns: Sequence[str], *, tabs: bool) -> Rows:
    """CSV or TSV, whose header has `columns[0]` and may stand below title rows."""
    csv.field_size_limit(MAX_CHARACTERS + 1)
    head = list(islice(file, 20))
    if not "".join(head).strip():
        return
    start, header, dialect = _find_header(head, name, columns, "\t,;|" if tabs else ",;\t|")

    def body() -> Iterator[str]:
        file.seek(0)
        return islice(file, start, None)

    if len(header) == 1:
        dialect["delimiter"] = "\0"  # the texts may hold commas
    unquoted = dialect["delimiter"] in "\t\0"  # as writers of such files often leave them
    if unquoted and _quotes_are_text(body(), dialect, len(header)):
        dialect["quoting"] = csv.QUOTE_NONE
    reader, doubtful = csv.reader(body(), **dialect), tabs and len(header) == 1
    while True:
        place = f"{name}:{start + reader.line_num + 1}"
        try:
            row = next(reader, None)
        except csv.Error as error:
            cause = TOO_LONG if "limit" in str(error) else f"unbalanced quotes ({error})"
            raise CrosscorefError(f"{place}: {cause}") from None
        if row is None:
            return
        if not "".join(row).strip():
            continue
        if any(row[len(header) :]) or any(header[len(row) :]):
            count = len(list(filter(None, header)))
            raise CrosscorefError(f"{place}: {len(row)} cells under {count} column names")
        if doubtful and "\n" in row[0]:
            log.warning("%s: the lines from this quote to the next are read as one text", place)
            doubtful = False
        yield place, {key: cell for key, cell in zip(header, row, strict=False) if key}


def _find_header(
    head: list[str], name: str, columns: Sequence[str], delimiters: str
) -> tuple[int, list[str], dict[str, Any]]:
    """The number of the header's last line, its names, and options for `csv.reader`."""
    widest: list[str] = []
    for delimiter in delimiters:
        lines = (line[:10_000] for line in head)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        width, after_gap = 0, False  # of the rows above
        for row in reader:
            cells, line = [cell.strip() for cell in row if cell.strip()], head[reader.line_num - 1]
            # A row of data may hold the word too. Titles are narrower, or are set apart.
            apart = after_gap and not any(re.search(r"[.!]$|(\s\S+){4}", cell) for cell in cells)
            fits = len(row) > 1 or delimiter == delimiters[0]
            if fits and (len(cells) > width or apart) and columns[0] in _spelled(cells, columns):
                header = _header(row, columns, f"{name}:{reader.line_num}")
                options = {"skipinitialspace": f"{delimiter} " in line, "strict": True}
                return reader.line_num, header, {"delimiter": delimiter, **options}
            if not line.startswith(("#", "sep=")):
                widest = cells if not width and len(cells) > len(widest) else widest
                width = max(width, len(cells))
            after_gap = not cells
    listed = ", ".join(repr(cell[:40]) for cell in widest[:12])
    raise CrosscorefError(f"{name}:1: no {columns[0]!r} column among {listed}; see --text-column")


def _spelled(names: Sequence[Any], columns: Sequence[str]) -> list[str]:
    """Names that match one of `columns` but for case and spaces are spelled as it is."""
    spelling = {c.strip().lower(): c for c in reversed(columns) if c not in names}
    return [spelling.get(str(name).strip().lower(), str(name)) for name in names]


def _header(names: Sequence[Any], columns: Sequence[str], place: str) -> list[str]:
    header = _spelled([str(name).strip() for name in names], columns)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise CrosscorefError(f"{place}: two columns have the same name, {repeated[0]!r}")
    return header


def _quotes_are_text(lines: Iterable[str], dialect: dict[str, Any], width: int) -> bool:
    """They are if they do not pair up, or if they only join lines that are whole rows already."""
    tabs: set[int] = set()

    def counted(line: str) -> str:
        tabs.add(line.count("\t"))
        return line

    reader = csv.reader((counted(line) for line in lines if line.strip(" \r\n")), **dialect)
    try:
        rows = sum(1 for _ in reader)
    except csv.Error:
        return True
    return width > 1 and rows < reader.line_num and tabs == {width - 1}


def frame_rows(frame: Any, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A pandas DataFrame's rows, with the named levels of its index."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    header = _header(frame.columns, columns, "the DataFrame")
    return (dict(zip(header, row, strict=True)) for row in frame.itertuples(False, None))


def parquet_rows(path: Path, name: str, columns: Sequence[str]) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    partition = _partition(path)
    try:
        with pq.ParquetFile(path) as file:
            header = _header(file.schema_arrow.names, columns, name)
            shared = dict(zip(_spelled([*partition], columns), partition.values(), strict=True))
            # pandas keeps an index of evenly spaced numbers in the metadata alone.
            indices = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            ranges = [index for index in indices if isinstance(index, dict) and index["name"]]
            batches = file.iter_batches(256)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
            for number, row in enumerate(rows):
                index = {r["name"]: r["start"] + number * r["step"] for r in ranges}
                cells = dict(zip(header, row.values(), strict=True))
                yield f"{name}: row {number + 1}", index | shared | cells
    except OverflowError:
        raise CrosscorefError(f"{name}: a date is outside the years 1 to 9999") from None
    except (pa.ArrowException, OSError) as error:
        raise CrosscorefError(f"{name}: not a Parquet file: {first_line(error)}") from None


def _partition(path: Path) -> dict[str, str | None]:
    """A partitioned dataset keeps columns in its folders' names, such as date=2024-03-14."""
    folders = takewhile(lambda folder: "=" in folder.name, path.absolute().parents)
    pairs = [map(unquote, folder.name.split("=", 1)) for folder in folders]
    return {key: None if value == _NO_PARTITION else value for key, value in reversed(pairs)}
