"""Signing in with a password. The sign-in is a signed cookie, so it holds on every server and across a restart."""

import hashlib
import secrets
from contextlib import suppress

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from fashion_demo.pilot.settings import Settings
from fashion_demo.ui.server.responses import cookie, plain_page

COOKIE = "fashion-demo-login"
SECONDS = 30 * 24 * 3600


class Logins:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._signers = {name: _signer(name, password) for name, password in settings.users.items()}

    def routes(self) -> list[Route]:
        """At the paths of Gradio's own, which is where `gradio_client` signs in."""
        both = [Route("/login", self._login, methods=["POST"]), Route("/logout", self._logout)]
        return both if self._signers else []

    def signed_in(self, request: Request) -> str | None:
        token = request.cookies.get(COOKIE)
        for signer in self._signers.values() if token else ():
            with suppress(BadData):
                return signer.loads(token or "", max_age=SECONDS)
        return None

    async def _login(self, request: Request) -> Response:
        async with request.form(max_files=0) as form:
            name, password = str(form.get("username", "")).strip(), str(form.get("password", ""))
        right = self._settings.users.get(name)
        if right is None or not secrets.compare_digest(password.encode(), right.encode()):
            return plain_page("login", 401, name=name, refused=True)
        from_browser = "text/html" in request.headers.get("accept", "")
        response = RedirectResponse("./", 303) if from_browser else JSONResponse({"success": True})
        token = self._signers[name].dumps(name)
        response.headers.append("set-cookie", cookie(COOKIE, token, SECONDS, request, self._settings))
        return response

    async def _logout(self, request: Request) -> Response:
        response = plain_page("logout")
        response.headers.append("set-cookie", cookie(COOKIE, "", 0, request, self._settings))
        return response


def _signer(name: str, password: str) -> URLSafeTimedSerializer:
    """Keyed by the password, so that changing it ends every sign-in; slowly, so that a cookie does not give it away."""
    key = hashlib.scrypt(password.encode(), salt=f"{COOKIE} {name}".encode(), n=2**14, r=8, p=1)
    return URLSafeTimedSerializer(key, signer_kwargs={"digest_method": hashlib.sha256})
