"""How large an input may be. Each limit is far above real use."""

from moodline.errors import InputError

MAX_BYTES = 256_000_000
"""Of a file, and of the unpacked parts that are read from a Word or Excel file."""
MAX_CELLS = 10_000_000
MAX_NESTING = 200
MAX_SPEAKERS = 1_000


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is over the limit of {MAX_BYTES // 1_000_000} MB.")


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table spans {rows:,} rows by {columns:,} columns, "
            f"over the limit of {MAX_CELLS:,} cells."
        )
