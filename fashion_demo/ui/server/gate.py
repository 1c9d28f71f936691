"""The middleware in front of every route: it refuses what nobody may ask, and works out who is asking."""

import re
import secrets
from collections.abc import Sequence

from starlette.datastructures import URL, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fashion_demo.limits import MAX_MEGABYTES
from fashion_demo.pilot.settings import Settings
from fashion_demo.ui.server.gradio_internals import OPEN_ROUTES, STARTUP_ROUTE
from fashion_demo.ui.server.logins import Logins
from fashion_demo.ui.server.responses import cookie, plain_page
from fashion_demo.ui.server.visitors import identify

_COOKIE = "fashion-demo-visitor"
_TOKEN = re.compile(r"[0-9a-f]{64}")
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_CHECK = "cookie-check"  # in the query of a page that is loaded again to see whether the browser kept the cookie
_REQUEST_MEGABYTES = 2  # of anything but a file
_TOO_LARGE = f"That is too large. A file may have {MAX_MEGABYTES} MB."


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, logins: Logins, own_routes: Sequence[BaseRoute]) -> None:
        self.app = app
        self.settings = settings
        self.logins = logins
        self.own_routes = own_routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        path = self._route_path(scope)
        # As ASGI has it, whether or not the proxy took the sub-path off.
        scope.update(root_path=self.settings.root_path, path=self.settings.root_path + path)
        request = Request(scope)
        held = request.cookies.get(_COOKIE, "")
        token = held if _TOKEN.fullmatch(held) else secrets.token_hex(32)
        request.state.visitor = identify(request, self.settings, self.logins, token)
        limit = 1e6 * (MAX_MEGABYTES + 1 if path.endswith("/upload") else _REQUEST_MEGABYTES)

        async def receive_capped() -> Message:
            nonlocal limit
            message = await receive()
            if (limit := limit - len(message.get("body", b""))) < 0:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_cookie(message: Message) -> None:
            # Only where a visit starts: a late answer to an older request must not replace the token.
            if message["type"] == "http.response.start" and path in ("/", "/config", "/config/"):
                header = cookie(_COOKIE, token, _COOKIE_SECONDS, request, self.settings)
                MutableHeaders(scope=message).append("set-cookie", header)
            await send(message)

        answer = (
            self._refusal(request, path, limit)
            or self._cookie_check(request, path, kept=token == held)
            or self._login_first(request, path)
            or self.app
        )
        await answer(scope, receive_capped, send_with_cookie)

    def _route_path(self, scope: Scope) -> str:
        """The path without the sub-path, which may itself be the start of a route, as /fashion is."""
        path, root = scope["path"], self.settings.root_path
        return path.removeprefix(root) if path.startswith(f"{root}/") and not self._is_open(path) else path

    def _is_own(self, path: str) -> bool:
        scope = {"type": "http", "method": "GET", "path": path}
        return any(route.matches(scope)[0] != Match.NONE for route in self.own_routes)

    def _is_open(self, path: str) -> bool:
        return bool(OPEN_ROUTES.fullmatch(path)) or self._is_own(path)

    def _refusal(self, request: Request, path: str, limit: float) -> Response | None:
        if path == self.settings.root_path:  # the page's links are relative, and need the slash
            return RedirectResponse(f"{path}/")
        if not self._is_open(path) or _is_from_another_site(request):
            return PlainTextResponse("Not allowed.", 403)
        if int(request.headers.get("content-length", 0)) > limit:
            return PlainTextResponse(_TOO_LARGE, 413)
        return None

    def _cookie_check(self, request: Request, path: str, kept: bool) -> Response | None:
        """Without cookies each request would be a new guest, so say so before she starts."""
        if path != "/" or not _is_following_link(request) or self.settings.hub_sign_in:
            return None
        page, checking = URL(path="./", query=request.url.query), _CHECK in request.query_params
        if kept:
            return RedirectResponse(page.remove_query_params(_CHECK)) if checking else None
        if checking:
            return plain_page("cookies", framed=request.headers.get("sec-fetch-dest") == "iframe")
        return RedirectResponse(page.include_query_params(**{_CHECK: 1}))

    def _login_first(self, request: Request, path: str) -> Response | None:
        """The app's own routes answer for themselves, since some need no sign-in."""
        if not self.settings.users or request.state.visitor or path == STARTUP_ROUTE or self._is_own(path):
            return None
        return plain_page("login") if path == "/" else PlainTextResponse("Sign in to use the app.", 401)


def _is_following_link(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate"


def _is_from_another_site(request: Request) -> bool:
    """Another site may link to the app or frame it, and do nothing else with the visitor's cookies."""
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not _is_following_link(request)
