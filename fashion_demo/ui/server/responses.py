"""Cookies, and the plain pages that come before the app."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse

from fashion_demo.pilot.settings import Settings

_PAGES = Environment(loader=FileSystemLoader(Path(__file__).with_name("pages")), autoescape=True)


def plain_page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    html = _PAGES.get_template(f"{template}.html").render(values)
    return HTMLResponse(html, status, headers={"cache-control": "no-store"})


def cookie(name: str, value: str, seconds: int, request: Request, settings: Settings) -> str:
    """The value of a Set-Cookie header."""
    if settings.on_space:  # which is shown inside another site's page
        reach = "SameSite=None; Secure; Partitioned"
    elif request.headers.get("x-forwarded-proto", request.url.scheme).startswith("https"):
        reach = "SameSite=Lax; Secure"
    else:
        reach = "SameSite=Lax"
    return f"{name}={value}; Max-Age={seconds}; Path={settings.root_path}/; HttpOnly; {reach}"
