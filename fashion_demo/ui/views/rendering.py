"""Templates to HTML. Everything is escaped, so that users' text stays text."""

import json
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fashion_demo import limits
from fashion_demo.ui.views import overlays
from fashion_demo.ui.views.flatlay import arrange
from fashion_demo.ui.views.reasons import points
from fashion_demo.ui.wardrobe import WardrobeItem

TYPE_NAMES = {
    "tops": "Tops",
    "bottoms": "Bottoms",
    "all-body": "Dresses",
    "outerwear": "Coats",
    "shoes": "Shoes",
    "bags": "Bags",
    "jewellery": "Jewellery",
    "hats": "Hats",
    "scarves": "Scarves",
    "sunglasses": "Sunglasses",
    "accessories": "Accessories",
}


def _does(action: str, /, **arguments: Any) -> Markup:
    return Markup('data-act="{}" data-args="{}"').format(action, json.dumps(arguments))


def _photo(garment: WardrobeItem, kind: str = "small") -> str:
    return f"fashion/photo/{kind}?{urlencode({'ref': garment.ref, 'v': garment.version})}"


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
    does=_does, photo=_photo, download=_download, arrange=arrange, limits=limits, type_names=TYPE_NAMES
)
_templates.filters.update(
    points=points, attention=overlays.attention_url, aria=lambda value: "true" if value else "false"
)


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values).strip()
