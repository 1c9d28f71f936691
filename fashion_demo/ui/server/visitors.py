"""Who is asking, and what nobody may ask: the middleware in front of every route."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_MEGABYTES
from fashion_demo.pilot.settings import Settings

_COOKIE = "fashion-demo-visitor"
_TOKEN = re.compile(r"[0-9a-f]{64}")
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
# Gradio's routes that serve its files, fetch URLs or keep what visitors send. The app needs none of them.
_CLOSED = re.compile(r"/gradio_api/(file[=/]|proxy=|deep_link|stream/|process_recording|run-history|runs|.*vibe)")
_REQUEST_MEGABYTES = 2  # of anything but a file


@dataclass(frozen=True)
class Visitor:
    owner: str  # what the store knows them by
    name: str | None = None
    admin: bool = False


def visitor_of(request: Any) -> Visitor:
    visitor: Visitor | None = request.state.visitor
    if visitor is None:
        raise InputError("Sign in to use the app.")
    return visitor


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        limit = 1e6 * (MAX_MEGABYTES + 1 if scope["path"].endswith("/upload") else _REQUEST_MEGABYTES)
        too_large = f"That is too large. A file may have {MAX_MEGABYTES} MB."
        if _CLOSED.search(scope["path"]) or _is_from_another_site(request):
            return await PlainTextResponse("Not allowed.", 403)(scope, receive, send)
        if int(request.headers.get("content-length", 0)) > limit:
            return await PlainTextResponse(too_large, 413)(scope, receive, send)
        held = request.cookies.get(_COOKIE, "")
        token = held if _TOKEN.fullmatch(held) else secrets.token_hex(32)
        request.state.visitor = await self._identify(request, token)

        async def receive_capped() -> Message:
            nonlocal limit
            message = await receive()
            if (limit := limit - len(message.get("body", b""))) < 0:
                raise HTTPException(413, too_large)
            return message

        async def send_with_cookie(message: Message) -> None:
            # Only where a visit starts: a late answer to an older request must not replace the token.
            if message["type"] == "http.response.start" and scope["path"].endswith(("/", "/config")):
                MutableHeaders(scope=message).append("set-cookie", self._cookie(token, request))
            await send(message)

        await self.app(scope, receive_capped, send_with_cookie)

    async def _identify(self, request: Request, token: str) -> Visitor | None:
        admins = self.settings.admins
        if self.settings.users:
            name = await request.app.get_current_user(request)
            return Visitor(f"user:{name}", name, name in admins) if name else None
        if self.settings.hub_sign_in:
            if (account := request.session.get("oauth_info", {}).get("userinfo")) is None:
                return None
            name = account["preferred_username"]
            return Visitor(f"hub:{account['sub']}", name, name in admins)  # a name can pass to someone else
        return Visitor(f"guest:{hashlib.sha256(token.encode()).hexdigest()[:32]}")

    def _cookie(self, token: str, request: Request) -> str:
        secure = "; Secure" if request.url.scheme == "https" else ""
        # A Space is shown inside another site's page.
        reach = "SameSite=None; Secure; Partitioned" if self.settings.on_space else f"SameSite=Lax{secure}"
        return f"{_COOKIE}={token}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; {reach}"


def _is_from_another_site(request: Request) -> bool:
    """Gradio lets any site call it with the visitor's cookies. Only following a link is let through."""
    following_link = request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate"
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not following_link
