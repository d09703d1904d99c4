"""Word files as text, and Excel files as rows."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers import expat

from moodline.errors import InputError
from moodline.readers.front_matter import HEADING
from moodline.readers.limits import MAX_NESTING, check_cells, check_size

Sheets = dict[str, list[list[object]]]

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Properties hold tab stops; the other two repeat text that stands elsewhere.
_NOT_TEXT = {"pPr", "Fallback", "moveFrom"}
_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,7})(\d{1,10})["']""")


def unpack(data: bytes) -> str | Sheets:
    """A Word file's text, or an Excel file's rows by sheet."""
    with _damage_reported(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        check_size(sum(part.file_size for part in parts), "Unpacked, the file")
        for part in parts:
            if re.fullmatch(r"word/document\d*\.xml", part.filename):
                return _WordText().read(archive.read(part))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "This is a zip archive, not a .docx or .xlsx file. "
                "Unpack it, or save it in one of those formats."
            )
        for part in parts:
            _check_extent(archive.read(part))
        return _sheets(data)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt:
        raise
    # Zip, XML and workbook parsers each have their own errors, and a Rust panic is no Exception.
    except BaseException as error:
        raise InputError(f"The Word or Excel file is damaged: {error}") from error


def _check_extent(part: bytes) -> None:
    """A sheet is loaded as a full grid, so one far cell could take all memory."""
    if b"sheetData" not in part:
        return
    cells = _CELL.findall(part)
    rows = max((int(row) for _, row in cells), default=0)
    columns = 0
    for letter in max((column.upper() for column, _ in cells), key=_column_order, default=b""):
        columns = columns * 26 + letter - ord("A") + 1
    check_cells(rows, columns)


def _column_order(letters: bytes) -> tuple[int, bytes]:
    return len(letters), letters


def _sheets(data: bytes) -> Sheets:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        sheet.name: [
            list(row)
            for row in book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
        ]
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    }


class _WordText:
    """Streams a document's text, with tracked changes accepted and table cells set off by tabs."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._open: list[str] = []
        self._muted = 0
        self._cells = 0

    def read(self, xml: bytes) -> str:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.Parse(xml, True)
        # A paragraph is a line, unless the document breaks lines inside its paragraphs.
        text = "".join(self._parts)
        return text.replace("\0", "\n\n" if "\n" in text else "\n")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        self._open.append(tag)
        if len(self._open) > MAX_NESTING:
            raise InputError(f"The document is nested over the limit of {MAX_NESTING} levels.")
        self._muted += tag in _NOT_TEXT
        self._cells += tag == "tc"
        if tag == "pStyle" and self._muted == 1 and not self._cells:
            if any(style.startswith(("Heading", "Title")) for style in attributes.values()):
                self._parts.append(HEADING)
        elif tag in _CHARACTERS and not self._muted:
            self._parts.append(" " if self._cells else _CHARACTERS[tag])

    def _end(self, _name: str) -> None:
        tag = self._open.pop()
        self._muted -= tag in _NOT_TEXT
        self._cells -= tag == "tc"
        if tag == "tc":
            self._parts.append("\t")
        elif tag in ("p", "tr"):
            self._parts.append(" " if self._cells else "\0")

    def _text(self, text: str) -> None:
        if self._open[-1] == "t" and not self._muted:
            self._parts.append(text)
