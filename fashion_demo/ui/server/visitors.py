"""Who is asking: a login, a Hugging Face account, or a guest known by a cookie."""

import hashlib
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request

from fashion_demo.errors import InputError
from fashion_demo.pilot.settings import Settings
from fashion_demo.ui.server.gradio_internals import hub_account
from fashion_demo.ui.server.logins import Logins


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


def identify(request: Request, settings: Settings, logins: Logins, guest_token: str) -> Visitor | None:
    """None if the app needs a sign-in and the request has none."""
    if settings.users:
        name = logins.signed_in(request)
        return Visitor(f"user:{name}", name, name in settings.admins) if name else None
    if settings.hub_sign_in:
        if (account := hub_account(request)) is None:
            return None
        name = account["preferred_username"]
        return Visitor(f"hub:{account['sub']}", name, name in settings.admins)  # a name can pass to someone else
    return Visitor(f"guest:{hashlib.sha256(guest_token.encode()).hexdigest()[:32]}")
