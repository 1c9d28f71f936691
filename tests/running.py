"""The real command line, server and browser, each in a process of its own."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from gradio_client import Client, handle_file
from playwright.sync_api import sync_playwright

from fashion_demo.paths import STARTER_WARDROBE

ROOT = Path(__file__).parent.parent

_TLS = ssl.create_default_context()  # or the client makes one for each request, which takes longer than the request

# Notes each host that Python looks up or connects to, and then runs the command line.
_WATCHED = """
import os, sys
def note(event, arguments):
    host = arguments[0] if event == "socket.getaddrinfo" else event == "socket.connect" and arguments[1][0]
    if host and host not in ("127.0.0.1", "localhost", "::1"):
        with open(os.path.join(os.environ["FASHION_DEMO_HOME"], "hosts"), "a") as log:
            print(host, file=log)
sys.addaudithook(note)
from fashion_demo.cli import main
main()
"""


def photo(name):
    return STARTER_WARDROBE / f"{name}.webp"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def command(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "fashion_demo", *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
        cwd=ROOT,
        timeout=400,
    )


@contextmanager
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


def add(client, path, **details):
    return client.predict(handle_file(str(path)), api_name="/add_piece", **details)


class Server:
    def __init__(self, home, *arguments, folder=ROOT, **environment):
        self.home, self.port, self.arguments = home, free_port(), list(map(str, arguments))
        self.folder, self.url = folder, f"http://127.0.0.1:{self.port}/"
        quiet = ("HF_HUB_DISABLE_TELEMETRY", "HF_HUB_OFFLINE", "GRADIO_ANALYTICS_ENABLED")  # must be quiet without
        inherited = {name: value for name, value in os.environ.items() if name not in quiet}
        self.environment = inherited | {"FASHION_DEMO_HOME": str(home)} | environment

    def __enter__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-c", _WATCHED, "serve", "--port", str(self.port), *self.arguments],
            env=self.environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert any(f"is at {self.url}" in line for line in self.process.stdout), "the server did not start"
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=90)

    def kill_and_restart(self):
        self.process.kill()
        self.process.communicate()
        self.__enter__()

    def client(self, auth=None):
        return Client(self.url, auth=auth, verbose=False, analytics_enabled=False, ssl_verify=_TLS)

    def hosts_contacted(self):
        return (self.home / "hosts").read_text().split() if (self.home / "hosts").exists() else []
