"""Templates to HTML. Everything is escaped, so that users' text stays text."""

import json
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fashion_demo import limits, taxonomy
from fashion_demo.tables import TABLE_SUFFIXES
from fashion_demo.ui.views import overlays
from fashion_demo.ui.views.flatlay import arrange
from fashion_demo.ui.views.reasons import lines, points, signed
from fashion_demo.ui.wardrobe import WardrobeItem

_FIRST_TYPES = ("tops", "bottoms", "all-body", "outerwear", "shoes", "bags")
TYPE_NAMES = frozendict({type_: taxonomy.ITEM_TYPES[type_].label for type_ in (*_FIRST_TYPES, *taxonomy.TYPES)})


def _does(action: str, /, **arguments: Any) -> Markup:
    """For a button, a form, or a list to choose from, which adds its `value`."""
    return Markup('data-act="{}" data-args="{}"').format(action, json.dumps(arguments))


def _saves(key: str, action: str, /, **arguments: Any) -> Markup:
    """For a field whose `value` is sent as it changes, and again until it arrives."""
    return Markup('data-key="{}" data-saves {}').format(key, _does(action, **arguments))


def _photo(item: WardrobeItem, kind: str = "small") -> str:
    kind = "preview" if kind == "small" and not item.guess else kind  # a cut-out would wait for the segmenter
    return f"fashion/photo/{kind}?{urlencode({'ref': item.ref, 'client': item.client, 'v': item.version})}"


def _download(what: str, /, **query: str) -> str:
    return f"fashion/download/{what}?{urlencode(query)}"


_templates = Environment(
    loader=PackageLoader("fashion_demo.ui"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    does=_does, saves=_saves, photo=_photo, download=_download, arrange=arrange, limits=limits, taxonomy=taxonomy
)
_templates.globals.update(type_names=TYPE_NAMES, table_suffixes=",".join(TABLE_SUFFIXES), zip=zip, lines=lines)
_templates.filters.update(
    points=points, signed=signed, attention=overlays.attention_url, aria=lambda value: "true" if value else "false"
)


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values).strip()
