"""The one table reader, for CSV as spreadsheets and people save it, and the one writer."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fashion_demo.errors import InputError

_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"[\s']*[=+\-@]|[\t\r]")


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
            raise self.error(f"the file “{self[column]}” was not found.")
        return path

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.table.name}, line {self.line}: {cause}")


def find_table(folder: Path, name: str) -> Path:
    """The folder's file of this name in any letter case, or where it would be."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    return next((path for path in folder.iterdir() if path.name.lower() == name), folder / name)


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the header, which is the first line that names the required columns."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    header, lines = _find_header(path, text, required)
    if repeated := {name for name in header if name and header.count(name) > 1}:
        raise InputError(f"{path.name} has more than one column named “{min(repeated)}”.")
    rows = []
    for line, cells in lines:
        if not any(cells) or [cell.lower() for cell in cells] == header:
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


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    for number, line in enumerate(text.split("\n", 50)[:50]):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            header = [cell.strip().strip('"').strip().lower() for cell in line.split(separator)]
            if set(required) <= set(header):
                return header, _lines(path, text, separator, skip=number + 1)
    raise InputError(f"{path.name} needs a header row with: {', '.join(required)}.")


def _plain(column: str, cell: str) -> str:
    """One spelling for accents and no-break spaces; but a file's name must stay as it is on disk."""
    return cell if column == "image" else unicodedata.normalize("NFKC", cell)


def _typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _lines(path: Path, text: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    body = io.StringIO(text).readlines()[skip:]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for cells in reader:
            yield line, [_typed(cell.strip()) for cell in cells]
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise Row(path, line, {}).error(f"a quotation mark is out of place ({error}).") from None
