"""All that the app relies on in Gradio beyond its documented interface.

`tests/app/test_gate.py` fails when any of it changes, so run that on each upgrade.
"""

import math
import os
import re
import time
from pathlib import Path
from typing import Any

from starlette.requests import Request
lazy import gradio as gr

STARTUP_ROUTE = "/gradio_api/startup-events"  # `launch` calls it, without signing in

# Any other route is closed. Those that Gradio has today serve its files, fetch URLs or keep what visitors send.
OPEN_ROUTES = re.compile(
    r"""
    / | /(config/? | theme\.css | favicon\.ico | manifest\.json | robots\.txt) | /(assets|static|svelte)/.+
    | /login/(huggingface|callback) | /logout
    | /gradio_api/(
        startup-events | app_id | info/? | openapi\.json
        | queue/(join|data) | heartbeat/[^/]+ | cancel | reset/? | call/.+
    )
    """,
    re.VERBOSE,
)


def configure(upload_folder: Path) -> None:
    """Call this before Gradio is imported, which is when it reads these."""
    os.environ.update(
        GRADIO_ANALYTICS_ENABLED="False",
        GRADIO_ANALYTICS_CACHE_FREQUENCY=str(10**12),  # or each call sums up the last 10,000, for a page that is off
        GRADIO_TEMP_DIR=str(upload_folder),
    )


def stop_downloads(page: gr.Blocks) -> None:
    """Gradio would download a file that is given as a URL. This passes it on as it is, for the app to refuse."""

    async def unchanged(path: str | None) -> str | None:
        return path

    for block in page.blocks.values():
        block.async_move_resource_to_block_cache = unchanged  # type: ignore[method-assign, assignment]


def hub_account(request: Request) -> dict[str, Any] | None:
    """The OpenID claims of whoever signed in with Hugging Face, until the sign-in expires."""
    sign_in = request.session.get("oauth_info", {})
    return sign_in.get("userinfo") if sign_in.get("expires_at", math.inf) > time.time() else None
