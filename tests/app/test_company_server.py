"""Two servers with logins, at a sub-path behind nginx, on one PostgreSQL behind a transaction pooler."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import psycopg
import pytest
from gradio_client import Client
from playwright.sync_api import expect
from starlette.requests import Request

from fashion_demo.errors import InputError, StoreError
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.database import Store
from fashion_demo.ui.server import logins
from tests import services
from tests.running import Server, add, photo

ADA = {"username": "ada", "password": "sécret one"}


@pytest.fixture(scope="module")
def new_database():
    with services.postgres() as direct, services.transaction_pooler(direct) as pooled:

        def make(name):
            with psycopg.connect(f"postgres://stylist@127.0.0.1:{direct}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgres://stylist@127.0.0.1:{pooled}/{name}?pgbouncer=true&connection_limit=1&schema=public"

        yield make


@pytest.fixture(scope="module")
def company(new_database, new_home):
    options = ("--database-url", new_database("pilot"), "--users", "ada:sécret one,bob:two", "--root-path", "styling/")
    servers = [Server(new_home(), *options) for _ in range(2)]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        list(pool.map(stack.enter_context, servers))  # at once, so that both find an empty database
        url = stack.enter_context(services.nginx(*(server.port for server in servers)))
        yield SimpleNamespace(url=url, servers=servers)


def test_a_sign_in_and_her_writes_hold_on_both_servers(company):
    cookies = dict(httpx.post(f"{company.url}login", data=ADA).cookies)
    urls = [f"{server.url}styling/" for server in company.servers]
    first, second = (Client(url, httpx_kwargs={"cookies": cookies}, verbose=False) for url in urls)
    item = add(first, photo("grey-hoodie"), type="tops")["id"]
    assert item in [own["id"] for own in second.predict(api_name="/pieces")]
    for url in (company.url, *urls):
        assert httpx.get(f"{url}fashion/photo/small?ref={item}", cookies=cookies).status_code == 200


def test_the_client_signs_in_through_the_proxy(company):
    bob = Client(company.url, auth=("bob", "two"), verbose=False)
    item = add(bob, photo("navy-blazer"), type="outerwear")["id"]
    assert [own["id"] for own in bob.predict(api_name="/pieces")] == [item]


def test_nothing_is_open_without_the_right_password(company):
    for wrong in (ADA | {"password": "two"}, ADA | {"username": "<b>eve"}, {}):
        refused = httpx.post(f"{company.url}login", data=wrong)
        assert refused.status_code == 401 and not refused.cookies and "<b>" not in refused.text
    assert httpx.get(f"{company.url}config").status_code == 401
    assert httpx.post(f"{company.url}gradio_api/queue/join", json={}).status_code == 401
    assert "Sign in" in httpx.get(f"{company.url}fashion/download/my-data").text


def test_the_page_works_at_a_sub_path_and_signing_out_leaves_nothing(company, browser):
    page, failed = browser.new_page(), []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    page.goto(company.url)
    page.get_by_label("Username").fill(ADA["username"])
    page.get_by_label("Password").fill(ADA["password"])
    page.get_by_role("button", name="Login").click()
    page.wait_for_function("[...document.images].some(i => i.src.includes('fashion/photo') && i.naturalWidth)")
    assert page.url.startswith(company.url) and failed == []
    page.evaluate("localStorage.setItem('fashion-demo-draft', 'hers'); sessionStorage.setItem('fashion-demo', 'hers')")
    page.goto(f"{company.url}logout", wait_until="commit")
    expect(page.get_by_label("Password")).to_be_visible()
    assert "fashion-demo" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_sign_in_outlives_the_server_but_not_its_password_or_thirty_days(company, monkeypatch):
    token = httpx.post(f"{company.url}login", data=ADA).cookies[logins.COOKIE]
    request = Request({"type": "http", "headers": [(b"cookie", f"{logins.COOKIE}={token}".encode())]})

    def signed_in(**users):
        return logins.Logins(Settings(users=users)).signed_in(request)

    assert signed_in(bob="two", ada=ADA["password"]) == "ada"
    assert signed_in(ada="changed") is signed_in(eve=ADA["password"]) is None
    later = time.time() + logins.SECONDS + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert signed_in(ada=ADA["password"]) is None


def test_each_store_notices_the_others_writes_through_a_pooler(new_database):
    url = new_database("pooled")
    ours, theirs = Store(url), Store(url)

    def write(store):
        with store.writing():
            pass

    before = ours.outside_changes()
    for _ in range(12):  # psycopg would prepare a statement on its sixth use
        write(ours)
    assert ours.outside_changes() == before
    write(theirs)
    write(ours)
    assert ours.outside_changes() > before
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, [ours, theirs] * 20))
    assert theirs.version()[1] == 54


def test_a_url_option_that_might_matter_is_named_and_not_dropped():
    with pytest.raises(StoreError, match="no connection option “schema”"):
        Store("postgres://stylist@127.0.0.1/pilot?schema=fashion")


def test_a_root_path_is_checked():
    assert Settings.parse(None, None, None, "https://example.com/team/styling/").root_path == "/team/styling"
    with pytest.raises(InputError, match="must be like /styling"):
        Settings.parse(None, None, None, "/a b; Domain=x")
