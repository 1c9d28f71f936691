"""Files that visitors send. Each waits under a name that nobody can guess, and goes once it has been read."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from starlette.datastructures import UploadFile

from fashion_demo.catalog import read_type, rows_for_photos
from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_FILES, MAX_NAME, MAX_NOTE, MAX_WAITING_MEGABYTES, checked_text
from fashion_demo.paths import home
from fashion_demo.photos import Photo, load_photo
lazy from fashion_demo.ui.visit import Visit
lazy from fashion_demo.ui.work import items

_STALE_SECONDS = 600


def folder() -> Path:
    return (home() / "transit").resolve()


def new_place() -> Path:
    """Where a file on its way in or out can wait. Making one clears away those that were abandoned."""
    waiting = 0
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in filter(Path.is_file, folder().iterdir()):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _STALE_SECONDS:
                path.unlink()
            waiting += path.stat().st_size
    if waiting > MAX_WAITING_MEGABYTES * 1e6:
        raise InputError("The server is busy with other files. Try again in a few minutes.")
    return folder() / secrets.token_hex(24)


def receive(upload: UploadFile) -> Path:
    with (path := new_place()).open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


@contextmanager
def taken(path: str | Path) -> Iterator[Path]:
    if (file := Path(path)).parent != folder() or not file.is_file():
        raise InputError("Upload the file itself. The server reads no path and fetches no URL.")
    try:
        yield file
    finally:
        file.unlink(missing_ok=True)


def file_name(given: object) -> str:
    return (checked_text(PureWindowsPath(str(given or "")).name[-MAX_NAME:], MAX_NAME, "name")) or "The file"


def read_photo(path: str | Path, name: object) -> Photo:
    with taken(path) as file:
        return load_photo(file, file_name(name))


def apply_table(visit: Visit, path: Path, name: str) -> str:
    """Give the wardrobe's items the types and descriptions that a table has for their file names."""
    own = {item.name: item for item in visit.mine.all()}  # of two alike, the newer
    with taken(path) as file:
        try:
            rows, total = rows_for_photos(file, own)
            for row in rows.values():  # every row is checked before any item is changed
                if len(row.get("description") or "") > MAX_NOTE:
                    raise row.error(f"the description is longer than {MAX_NOTE:,} characters.")
        except InputError as error:
            raise InputError(str(error).replace(file.name, name)) from None
    if not rows:
        raise InputError(f"{name} names no photo that is in your wardrobe. Add its photos along with it.")
    if len(rows) > MAX_FILES:
        raise InputError(f"{name} describes more than {MAX_FILES:,} of your pieces. Split it.")
    for photo, row in rows.items():
        items.change(visit, own[photo].ref, read_type(row), row.get("description") or None)
    return f"{name}, which lists {total:,}, describes {len(rows):,} of the photos in this wardrobe."
