"""CSV and TSV text as rows."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from moodline.errors import InputError
from moodline.readers.columns import HEADER_ROWS, find_header
from moodline.readers.limits import MAX_BYTES

_SEPARATORS = "\t,;|"


def find_separator(text: str, chosen: Mapping[str, str]) -> tuple[str, int]:
    """The separator that best reveals a header, and how many columns it then recognizes."""

    def fit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            lines = io.StringIO(text[:100_000], newline=None)
            rows += islice(csv.reader(lines, delimiter=separator), HEADER_ROWS)
        header = find_header(rows, chosen)
        split_rows = sum(len(row) > 1 for row in rows)
        if header and len(header.names) == 1:
            split_rows = -split_rows
        if not header:
            return 0, split_rows
        # A line of speech can hold `time, text` too, but the lines below it won't line up.
        below = [len(row) >= len(header.roles) for row in rows[header.row + 1 :] if row]
        return len(header.roles) if sum(below) >= len(below) / 2 else 1, split_rows

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator])
    return best, fits[best][0]


def split_rows(text: str, separator: str, chosen: Mapping[str, str]) -> list[list[str]]:
    rows = _parse(text, separator)
    header = find_header(rows, chosen)
    if header and header.names and header.roles["text"] == (last := len(header.names) - 1):
        # Typed by hand, the last column holds its commas without quotes.
        for row in rows[header.row + 1 :]:
            if any(row[last + 1 :]):
                row[last:] = [separator.join(row[last:]).rstrip(separator)]
    return rows


def _parse(text: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = list(io.StringIO(text, newline=""))
    if lines[0].rstrip("\r\n").endswith(" "):
        lines = [line.rstrip(" \r\n") + "\n" for line in lines]
    padded = f'{separator} "' in text and f'{separator}"' not in text
    # Strict, since an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if separator == "\t":
            # Many programs write tabs with no quoting, so a quote there is part of the speech.
            return [line.rstrip("\r\n").split("\t") for line in lines]
        raise InputError(
            f"Line {line}: a cell opens with a quote that doesn't close at the cell's end."
        ) from error
    return rows
