"""Options that several commands share."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

from typer import Option

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
FusionModel = Annotated[
    str | None,
    Option(envvar="FASHION_DEMO_FUSION_MODEL", help="The outfit model: a folder, a Hub id, or a paper fusion's name."),
]
CaptionModel = Annotated[
    str | None, Option(envvar="FASHION_DEMO_CAPTION_MODEL", help="The caption model: a folder or a Hub id.")
]
Segmenter = Annotated[str | None, Option(envvar="FASHION_DEMO_SEGMENTER", help="The segmenter: a folder or a Hub id.")]
DatabaseUrl = Annotated[
    str | None, Option(envvar="FASHION_DEMO_DATABASE_URL", help="PostgreSQL, in place of SQLite in the home folder.")
]


def show(result: Any, lines: Iterable[str], as_json: bool) -> None:
    print(json.dumps(result, indent=1) if as_json else "\n".join(lines))
