"""Reads CSV and TSV files as people save them: with any delimiter, and with title rows."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from crosscoref.documents.records import MAX_CHARACTERS, TOO_LONG
from crosscoref.documents.rows import Rows, checked_header, respelled
from crosscoref.errors import CrosscorefError, listed
from crosscoref.files import open_text

log = logging.getLogger(__name__)
_TOP_LINES = 20  # within which the header must stand
_NO_DELIMITER = "\0"
_PROSE = re.compile(r"[.!]$|(\s\S+){4}")  # such a cell is no column's name
Dialect = dict[str, Any]  # options for `csv.reader`


def table_rows(path: Path, name: str, columns: Sequence[str]) -> Rows:
    with open_text(path, name) as file:
        yield from table_values(file, name, columns, tabs=path.suffix == ".tsv")


def table_values(file: IO[str], name: str, columns: Sequence[str], *, tabs: bool) -> Rows:
    """Yields the rows below the header, which is the first row that names `columns[0]`.

    With `tabs`, a tab is the first delimiter tried.
    """
    csv.field_size_limit(MAX_CHARACTERS + 1)
    top = list(islice(file, _TOP_LINES))
    if not "".join(top).strip():
        return
    n_skipped, header, dialect = _find_header(top, name, columns, "\t,;|" if tabs else ",;\t|")

    def body() -> Iterator[str]:
        file.seek(0)
        return islice(file, n_skipped, None)

    if len(header) == 1:
        dialect["delimiter"] = _NO_DELIMITER  # the texts may hold commas
    may_be_unquoted = dialect["delimiter"] in ("\t", _NO_DELIMITER)
    if may_be_unquoted and _quotes_are_text(body(), dialect, len(header)):
        dialect["quoting"] = csv.QUOTE_NONE
    reader = csv.reader(body(), **dialect)
    warn_of_joined_lines = tabs and len(header) == 1
    while True:
        place = f"{name}:{n_skipped + reader.line_num + 1}"
        try:
            row = next(reader, None)
        except csv.Error as error:
            unbalanced = f'unbalanced quotes ({error}); write a quote inside a cell as ""'
            cause = TOO_LONG if "limit" in str(error) else unbalanced
            raise CrosscorefError(f"{place}: {cause}") from None
        if row is None:
            return
        if not "".join(row).strip():
            continue
        if any(row[len(header) :]) or any(header[len(row) :]):
            raise CrosscorefError(
                f"{place}: {len(row)} cells under {sum(map(bool, header))} column names; "
                "give each row one cell a column, and put quotes around a cell with a delimiter"
            )
        if warn_of_joined_lines and "\n" in row[0]:
            log.warning("%s: the lines from this quote to the next are read as one text", place)
            warn_of_joined_lines = False
        yield place, {column: cell for column, cell in zip(header, row, strict=False) if column}


def _find_header(
    top: list[str], name: str, columns: Sequence[str], delimiters: str
) -> tuple[int, list[str], Dialect]:
    """The number of the header's last line, its names, and how to read the rows below it."""
    first_row: list[str] = []  # for the message, by the delimiter that gives it the most cells
    for delimiter in delimiters:
        lines = (line[:10_000] for line in top)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widest_above, below_blank_row = 0, False
        for row in reader:
            line = top[reader.line_num - 1]
            cells = [cell.strip() for cell in row if cell.strip()]
            # A row of data may hold the column's name too. Above a real header there are only
            # titles, which are narrower than it or end with a blank row.
            set_apart = below_blank_row and not any(map(_PROSE.search, cells))
            stands_out = len(cells) > widest_above or set_apart
            delimiter_fits = len(row) > 1 or delimiter == delimiters[0]
            if delimiter_fits and stands_out and columns[0] in respelled(cells, columns):
                header = checked_header(row, columns, f"{name}:{reader.line_num}")
                spaced = f"{delimiter} " in line
                dialect = {"delimiter": delimiter, "skipinitialspace": spaced, "strict": True}
                return reader.line_num, header, dialect
            if not line.startswith(("#", "sep=")):
                if not widest_above and len(cells) > len(first_row):
                    first_row = cells
                widest_above = max(widest_above, len(cells))
            below_blank_row = not cells
    cause = f"no {columns[0]!r} column among {listed(first_row)}"
    raise CrosscorefError(f"{name}:1: {cause}; name the right one with --text-column")


def _quotes_are_text(lines: Iterable[str], dialect: Dialect, n_columns: int) -> bool:
    """True if quotes are not CSV quoting: they do not pair up, or they only join whole rows."""
    tab_counts: set[int] = set()

    def noted(line: str) -> str:
        tab_counts.add(line.count("\t"))
        return line

    reader = csv.reader((noted(line) for line in lines if line.strip(" \r\n")), **dialect)
    try:
        n_rows = sum(1 for _ in reader)
    except csv.Error:
        return True
    return n_columns > 1 and n_rows < reader.line_num and tab_counts == {n_columns - 1}
