"""Runs a Typst template. Users' words reach it only as data, in `content.json`, and never as markup."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from PIL import Image
lazy import typst

_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")  # Noto, for most scripts and for emoji
_QUALITY, _PPI = 80, 150


class Document:
    """A folder with a template and its pictures. Typst can read nothing outside it."""

    def __init__(self, template: Path, folder: Path) -> None:
        self._template = shutil.copyfile(template, folder / template.name)
        self._folder = folder
        self._pictures = 0

    def add_picture(self, image: Image.Image) -> str:
        """Its name for the template."""
        self._pictures += 1
        image.convert("RGB").save(self._folder / (name := f"{self._pictures}.jpg"), quality=_QUALITY, optimize=True)
        return name

    def write(self, content: dict[str, Any], path: Path, form: Literal["pdf", "png"]) -> None:
        (self._folder / "content.json").write_text(json.dumps(content), encoding="utf-8")
        path.write_bytes(typst.compile(self._template, root=self._folder, font_paths=_fonts(), format=form, ppi=_PPI))


@contextmanager
def typesetting(template: Path) -> Iterator[Document]:
    with TemporaryDirectory() as folder:
        yield Document(template, Path(folder))


def printable(text: str | None) -> str:
    """With one kind of line break, and without control characters, which would print as boxes."""
    lines = "\n".join((text or "").expandtabs(4).splitlines())
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", lines).strip()


@cache
def _fonts() -> typst.Fonts:
    """Not the system's, so that a document is the same wherever it is made."""
    return typst.Fonts(include_system_fonts=False, font_paths=[str(files(name)) for name in _FONT_PACKAGES])
