"""What the server lets through, and each thing that `gradio_internals` assumes of Gradio."""

import inspect
import re
import time

import gradio as gr
import httpx
import pytest
from fastapi import FastAPI
from playwright.sync_api import expect
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from fashion_demo.paths import PACKAGE
from fashion_demo.ui.server import gradio_internals

OPEN = """
    / /assets/x /config /favicon.ico /logout /manifest.json /robots.txt /static/x /svelte/x /theme.css
    app_id call/v2/x call/v2/x/x call/x call/x/x cancel heartbeat/x info openapi.json
    queue/data queue/join reset startup-events
"""


def test_these_are_all_of_gradios_routes_that_are_open():
    with gr.Blocks() as page:
        gr.HTML()
    routes = gr.mount_gradio_app(FastAPI(), page, "/").routes[-1].app.openapi()["paths"]
    paths = {re.sub(r"\{.*?\}", "x", path).rstrip("/") or "/" for path in routes}
    assert "/gradio_api/file=x" in paths
    opened = {path.removeprefix("/gradio_api/") for path in paths if gradio_internals.OPEN_ROUTES.fullmatch(path)}
    assert opened == set(OPEN.split())


@pytest.mark.parametrize("path", ["gradio_api/a-later-route", "openapi.json", "monitoring", "gradio_api/vibe-code"])
def test_any_other_route_is_closed(server, path):
    assert httpx.get(server.url + path).status_code == 403


def test_gradio_still_moves_files_by_the_method_that_is_replaced():
    (method,) = re.findall(r"block\.(\w+) = ", inspect.getsource(gradio_internals.stop_downloads))
    assert inspect.iscoroutinefunction(getattr(gr.HTML, method))
    assert f"block.{method}(" in inspect.getsource(gr.processing_utils.async_move_files_to_cache)


def test_gradio_still_reads_the_settings():
    source = "".join(inspect.getsource(module) for module in (gr.analytics, gr.queueing, gr.utils))
    names = re.findall(r"GRADIO_\w+", inspect.getsource(gradio_internals.configure))
    assert len(names) == 3 and [name for name in names if name not in source] == []


def test_no_other_module_reaches_into_gradio():
    inside = re.compile(r"(from|import) gradio\.|\bgr\.(_|routes|route_utils|utils|blocks|context)|oauth_info")
    assert [path.name for path in PACKAGE.rglob("*.py") if inside.search(path.read_text())] == ["gradio_internals.py"]


@pytest.mark.filterwarnings("ignore:Gradio does not support OAuth")
def test_a_hub_sign_in_is_read_from_gradios_session_until_it_expires(monkeypatch):
    # Away from a Space, Gradio signs in whoever the Hub says that the token is of.
    monkeypatch.setenv("HF_TOKEN", "hf_any")
    monkeypatch.setattr(gr.oauth, "whoami", lambda: {"type": "user", "name": "ada", "fullname": "A", "avatarUrl": ""})
    with gr.Blocks() as page:
        gr.LoginButton()
    who = Route("/who", lambda request: JSONResponse(gradio_internals.hub_account(request)))
    client = TestClient(gr.mount_gradio_app(FastAPI(), page, "/", app_kwargs={"routes": [who]}), "https://testserver")
    assert client.get("/who").json() is None
    client.get("/login/callback", follow_redirects=False)
    assert client.get("/who").json()["preferred_username"] == "ada"
    later = time.time() + 9 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get("/who").json() is None


def test_in_a_frame_that_blocks_cookies_she_is_told_first_and_given_the_direct_link(server, browser):
    page, other_site = browser.new_page(), server.url.replace("127.0.0.1", "localhost")
    page.goto(f"{other_site}robots.txt")
    page.evaluate(
        "url => document.body.append(Object.assign(document.createElement('iframe'), {src: url}))", server.url
    )
    frame = page.frame_locator("iframe")
    expect(frame.get_by_role("alert")).to_contain_text("blocks cookies")
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="own tab").click()
    opened.value.wait_for_selector("#fashion")
    assert "cookie-check" not in opened.value.url
