"""The server is killed, its disk fills and its cache is damaged."""

import sys
import threading
from contextlib import suppress

import httpx
import psutil
import pytest

from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.store.database import Store
from fashion_demo.store.votes import list_votes
from tests.running import Server, photo

PHOTOS = sorted(STARTER_WARDROBE.glob("*.webp"))


def visitor(server):
    http = httpx.Client(base_url=server.url, timeout=60)
    http.get("config")
    return http


def upload(http, path):
    return http.post("fashion/upload", files={"files": (path.name, path.read_bytes())})


def act(http, action, **arguments):
    return http.post("fashion/act", json={"action": action, "arguments": arguments})


def vote(http, ref):
    return act(http, "vote", asked={"task": "score", "given": [ref, "catalog:navy-blazer"]}, agree=True)


def test_what_was_confirmed_survives_a_kill_and_a_damaged_cache(new_home):
    with Server(new_home()) as server:
        http, pieces, votes, busy = visitor(server), [], [], threading.Event()

        def work():
            with suppress(httpx.TransportError):
                for path in PHOTOS:
                    pieces.append(upload(http, path).json()["refs"][0])
                    votes.append(vote(http, pieces[-1]).json()["message"])
                    if len(votes) == 8:
                        busy.set()

        (worker := threading.Thread(target=work)).start()
        assert busy.wait(120)
        server.process.kill()
        worker.join()
        for entry in (server.home / "cache" / "features").iterdir():
            entry.write_bytes(entry.read_bytes()[:1000])
        server.kill_and_restart()
        assert all(http.get(f"fashion/photo/small?ref={ref}").status_code == 200 for ref in pieces)
        assert len(list_votes(Store(f"sqlite:///{server.home}/store/store.sqlite"))) >= len(votes) >= 8
        assert "data-score" in act(http, "wear", refs=pieces[:3]).json()["panels"]["board"]


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files as Linux does")
def test_a_full_disk_is_named_and_nothing_is_lost(new_home):
    with Server(new_home()) as server:
        http, process = visitor(server), psutil.Process(server.process.pid)
        kept = upload(http, photo("grey-hoodie")).json()["refs"][0]
        room = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, room[1]))
        assert "cannot take files now" in upload(http, photo("navy-blazer")).text
        assert "nothing was changed" in vote(http, kept).text
        assert "data-score" in act(http, "wear", refs=[kept, "catalog:navy-blazer"]).json()["panels"]["board"]
        process.rlimit(psutil.RLIMIT_FSIZE, room)
        assert vote(http, kept).json()["message"] == "Feedback saved."
        assert upload(http, photo("navy-blazer")).json()["new"]
