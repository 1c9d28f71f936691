"""The one table reader, for CSV, TSV, TXT and XLSX as spreadsheets, shops and people save them, and the one writer."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import webencodings
lazy import openpyxl

from fashion_demo.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"[\s']*[=+\-@]|[\t\r]")
_MAY_REPEAT = re.compile(r"|(g:)?(additional.image.link|product.(detail|highlight)|shipping|tax)")  # in a Merchant feed
_NO_BREAK_SPACES = str.maketrans("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{FIGURE SPACE}", "   ")
_HEADER_LINES = 50  # in which the header is looked for
_MOST_CELLS = 5_000_000  # a small file can otherwise fill the memory
_MOST_UNZIPPED_MEGABYTES = 200

csv.field_size_limit(10_000_000)  # a shop's description can hold a whole web page
warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions, which are not read

type _Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    table: Path
    line: int
    cells: dict[str, str]

    def get(self, column: str) -> str | None:
        return self.cells.get(column) or None

    def __getitem__(self, column: str) -> str:
        if value := self.get(column):
            return value
        raise self.error(f"the {column} is empty.")

    def file(self, column: str) -> Path:
        """The file that a cell names, relative to the table."""
        path = self.table.parent / self[column].replace("\\", "/")
        if not path.is_file():
            found = [other for other in _spellings(path) if other.is_file()]
            if len(found) != 1:
                cause = "could be any of several, which differ only in letter case" if found else "was not found"
                raise self.error(f"the file “{self[column]}” {cause}.")
            return found[0]
        return path

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.table.name}, line {self.line}: {cause}")


class NotTheTable(InputError):
    """The file is not a table of the kind that was asked for."""


def folded(name: str) -> str:
    """A file's name, without the differences that Windows and macOS ignore: letter case and how accents are coded."""
    return unicodedata.normalize("NFKC", name).casefold()


def find_table(folder: Path, name: str) -> Path:
    """The folder's table of this name, in any letter case and format, or where it would be."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = {path.name.lower(): path for path in folder.iterdir()}
    forms = (Path(name).stem + suffix for suffix in TABLE_SUFFIXES)
    return next((files[form] for form in forms if form in files), folder / name)


def read_table(path: Path, required: Sequence[str], *alternatives: Sequence[str]) -> list[Row]:
    """The rows below the header, which is the first line that names the required columns, or one of the alternatives.

    Columns go by their names in lower case.
    """
    headers = [required, *alternatives]
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    header, lines = (_workbook if content.startswith(b"PK\3\4") else _text)(path, content, headers)
    if repeated := [name for name, count in Counter(header).items() if count > 1 and not _MAY_REPEAT.fullmatch(name)]:
        raise InputError(f"{path.name} has more than one column named “{repeated[0]}”.")
    rows, room = [], _MOST_CELLS
    for line, written in lines:
        if (room := room - 10 - len(written)) < 0:  # a row costs as much as ten cells
            raise InputError(f"{path.name} is too large. Split it, or delete the columns that are not needed.")
        cells = [_without_apostrophe(cell.strip()) for cell in written]
        if not any(cells) or _names(cells) == header:
            continue
        row = Row(path, line, {name: _plain(name, cell) for name, cell in zip(header, cells, strict=False)})
        if any(cells[len(header) :]):
            raise row.error("it has more cells than the header. Put text that holds a separator in quotes.")
        rows.append(row)
    if not rows:
        raise InputError(f"{path.name} has no rows below its header.")
    return rows


def spreadsheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text can run as a formula."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    text = io.StringIO()
    # Quoted, because a spreadsheet that splits at semicolons would otherwise start a new cell inside one.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *(map(inert, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _plain(column: str, cell: str) -> str:
    """One spelling for accents and no-break spaces; but a file's name stays as it is on disk."""
    return cell if column == "image" else unicodedata.normalize("NFC", cell).translate(_NO_BREAK_SPACES)


def _without_apostrophe(cell: str) -> str:
    """Undo what `spreadsheet` does to text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _names(cells: Iterable[str]) -> list[str]:
    return [folded(cell).strip().strip('"').strip() for cell in cells]


def _is_header(names: list[str], headers: Sequence[Sequence[str]]) -> bool:
    return any(set(required) <= set(names) for required in headers)


def _no_header(path: Path, headers: Sequence[Sequence[str]]) -> NotTheTable:
    return NotTheTable(f"{path.name} needs a header row with: {', '.join(headers[0])}.")


def _text(path: Path, content: bytes, headers: Sequence[Sequence[str]]) -> tuple[list[str], _Lines]:
    try:
        text, _ = webencodings.decode(content, "utf-8", errors="strict")  # or UTF-16, if it starts by saying so
    except UnicodeDecodeError:
        raise NotTheTable(f"{path.name} is not UTF-8 text. Save it as “CSV UTF-8” or XLSX.") from None
    body = io.StringIO(text, newline=None)
    for number, line in enumerate(islice(body, _HEADER_LINES), start=1):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if _is_header(names := _names(line.split(separator, 1000)), headers):
                return names, _separated(path, body, separator, number)
    raise _no_header(path, headers)


def _separated(path: Path, body: io.StringIO, separator: str, header_line: int) -> _Lines:
    line = header_line + 1
    while True:
        start = body.tell()
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except StopIteration:
            return
        except csv.Error as error:
            if separator != "\t":
                raise Row(path, line, {}).error(f"a quotation mark is out of place ({error}).") from None
            body.seek(start)  # a feed with tabs need not quote its cells, and one can start with a quotation mark
            cells, length = body.readline().split("\t"), 1
        yield line, cells
        line += length


def _workbook(path: Path, content: bytes, headers: Sequence[Sequence[str]]) -> tuple[list[str], _Lines]:
    """The first sheet that has the header."""
    for lines in _sheets(path, content):
        for _, cells in islice(lines, _HEADER_LINES):
            if _is_header(names := _names(cells), headers):
                return names, lines
    raise _no_header(path, headers)


def _sheets(path: Path, content: bytes) -> list[_Lines]:
    damaged = InputError(f"{path.name} is damaged, or is not an XLSX file. Save it again.")

    def text(value: object) -> str:
        return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)

    def lines(sheet: Any) -> _Lines:
        try:
            sheet.reset_dimensions()  # which some programs write wrongly
            for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                yield number, list(map(text, values))
        except Exception as error:  # openpyxl lets its parsers' errors through
            raise damaged from error

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unzipped = sum(member.file_size for member in archive.infolist() if "/media/" not in member.filename)
        if unzipped <= _MOST_UNZIPPED_MEGABYTES * 1e6:
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            return [lines(sheet) for sheet in book.worksheets]
    except Exception as error:
        raise damaged from error
    raise InputError(f"{path.name} is too large. Save it as CSV.")


def _spellings(path: Path) -> list[Path]:
    """What exists at this path, in any letter case and coding of accents."""
    try:
        parents = [path.parent] if path.parent.is_dir() or path == path.parent else _spellings(path.parent)
        listings = [(parent, _listing(parent, parent.stat().st_mtime_ns)) for parent in parents if parent.is_dir()]
    except OSError, RecursionError:
        return []
    return [parent / name for parent, names in listings for name in names.get(folded(path.name), ())]


@lru_cache(maxsize=64)
def _listing(folder: Path, changed: int) -> dict[str, list[str]]:
    """`changed` is only part of the cache's key."""
    names: dict[str, list[str]] = {}
    for name in sorted(path.name for path in folder.iterdir()):
        names.setdefault(folded(name), []).append(name)
    return names
