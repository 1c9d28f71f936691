"""The mirror, with the real Hub client and real stores. Each `start()` is a container with a new disk."""

import itertools
import random
import sqlite3
from contextlib import closing

import pytest
from PIL import Image
from sqlalchemy import delete, select

from fashion_demo.errors import StoreError
from fashion_demo.photos import Photo
from fashion_demo.pilot import personal
from fashion_demo.pilot.mirror import Mirror, packs, replica, syncing
from fashion_demo.store import schema
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem, drop_unused_photos, open_photo
from fashion_demo.store.votes import cast_vote, list_votes
from tests.hub_stand_in import Repo, hub
from tests.running import ROOT

__all__ = ["hub"]

DATASET = ("dataset", "team/pilot")
FORMAT_1 = ROOT / "tests" / "fixtures" / "store-format-1.sqlite"


@pytest.fixture
def start(hub, tmp_path):
    disks = (tmp_path / f"disk {number}" / "store.sqlite" for number in itertools.count())
    return lambda path=None: Mirror("team/pilot", path or next(disks))


def noise(name):
    return Photo(name, Image.frombytes("RGB", (32, 32), random.Random(name).randbytes(3072)))


def vote(mirror, names, agree=True, owner="ada", **details):
    """On an outfit with a photo for each letter."""
    items = [StoredItem(name, noise(name).digest, name, "tops", None) for name in names]
    case = Case("score", items, [], "guided", "r1")
    cast_vote(mirror.store, owner, case, {"score": 70.0}, lambda item: noise(item.name), agree, **details)


def votes(mirror):
    """Each vote by its outfit, having checked that its photos are whole."""
    found = {}
    for one in list_votes(mirror.store):
        assert all(open_photo(mirror.store, one.owner, item).digest == item.digest for item in one.case.given)
        found["".join(item.name for item in one.case.given)] = one
    return found


def rows(store):
    with store.reading() as connection:
        tables = (table for table in schema.metadata.sorted_tables if table is not schema.state)
        return {table.name: sorted(map(repr, connection.execute(select(table)))) for table in tables}


def sync(*mirrors):
    for mirror in mirrors:
        mirror.sync()
        assert mirror.problem is None


def test_every_table_has_a_key_to_merge_by():
    assert all(table.primary_key and table.autoincrement_column is None for table in schema.metadata.sorted_tables)


def test_nothing_is_lost_when_two_containers_overlap(start, hub):
    old = start()
    vote(old, "ab")
    sync(old)
    new = start()
    vote(old, "cd")
    vote(old, "ab", comment="said to the old one")
    vote(new, "ef")
    vote(new, "ab", agree=False)
    noticed = new.store.outside_changes()
    hub.before_commit.append(old.stop)  # so its last commit gets in between the new one's look and its commit
    sync(new)
    assert new.store.outside_changes() > noticed
    for mirror in (new, start()):
        assert sorted(found := votes(mirror)) == ["ab", "cd", "ef"]
        assert (found["ab"].agree, found["ab"].comment) == (False, "said to the old one")
    assert hub.repos[DATASET].private


@pytest.mark.parametrize("deleter_first", [True, False])
def test_a_photo_that_one_deletes_while_the_other_uses_it_is_kept(start, deleter_first):
    deleter = start()
    vote(deleter, "ab")
    sync(deleter)
    user = start()
    with deleter.store.writing() as connection:
        connection.execute(delete(schema.votes))
        connection.execute(delete(schema.copies))
        assert len(drop_unused_photos(connection, "ada")) == 2
    vote(user, "bc")
    sync(*([deleter, user] if deleter_first else [user, deleter]), deleter, user)
    for mirror in (deleter, user, start()):
        assert list(votes(mirror)) == ["bc"] and len(rows(mirror.store)["photos"]) == 2


@pytest.mark.parametrize("seed", range(3))
def test_servers_agree_after_any_writes_deletes_and_failures(start, hub, seed, monkeypatch):
    monkeypatch.setattr(packs, "PACK_BYTES", {"photos": 9000, "rows": 3000})
    monkeypatch.setattr(replica, "_MOST_SMALL_PACKS", 3)
    rng, servers, expected = random.Random(seed), [start(), start()], {}
    for _ in range(30):
        number, outfit = rng.randrange(2), "".join(sorted(rng.sample("abcde", 2)))
        server, owner = servers[number], f"{rng.choice(['ada', 'bob'])} at {number}"
        match rng.choice(["vote"] * 4 + ["sync"] * 3 + ["forget", "lose the answer", "redeploy"]):
            case "vote":
                expected[owner, outfit] = rng.random() < 0.5
                vote(server, outfit, expected[owner, outfit], owner)
            case "forget":
                personal.forget(server.store, owner)
                expected = {key: agree for key, agree in expected.items() if key[0] != owner}
            case "redeploy":
                server.stop()
                servers[number] = start()
            case how:
                hub.lose_answer = how != "sync"
                server.sync()
                hub.lose_answer = False
    sync(*servers, *servers)
    restored = start()
    assert rows(restored.store) == rows(servers[0].store) == rows(servers[1].store)
    kept = {(v.owner, "".join(item.name for item in v.case.given)): v.agree for v in list_votes(restored.store)}
    assert kept == expected and votes(restored).keys() == {outfit for _, outfit in expected}


def test_what_is_sent_grows_with_the_change_and_not_with_the_store(start, hub, monkeypatch):
    monkeypatch.setattr(packs, "PACK_BYTES", {"photos": 3000, "rows": 3000})  # a store of more packs than fit a commit
    mirror = start()
    for number in range(60):
        vote(mirror, [f"{number}a", f"{number}b"])
    hub.before_commit += [lambda: None, lambda: 403]
    mirror.sync()
    assert "may not do this" in mirror.problem
    sync(mirror)
    repo = hub.repos[DATASET]
    whole, charged, commit = sum(map(len, repo.files.values())), repo.charged, repo.commit
    sync(mirror)
    assert repo.commit == commit and len(repo.files) > 100
    vote(mirror, ["7a", "7b"], agree=False)
    vote(mirror, ["7a", "new"])
    sync(mirror)
    assert 3072 < repo.charged - charged < whole / 20
    assert rows(start().store) == rows(mirror.store)


def test_a_long_pilot_leaves_few_files(start, hub, monkeypatch):
    monkeypatch.setattr(replica, "_MOST_SMALL_PACKS", 4)
    mirror = start()
    for number in range(12):
        vote(mirror, ["a", str(number)])
        sync(mirror)
    assert len(hub.repos[DATASET].files) <= 8 and len(votes(start())) == 12


def test_deleted_data_leaves_the_files_at_once_and_the_history_when_it_is_tidied(start, hub, monkeypatch):
    def held_in(commits):
        return any(b"her secret" in content for files in commits for content in files.values())

    mirror, repo = start(), hub.repos[DATASET]
    vote(mirror, "ab", comment="her secret")
    vote(mirror, "ab", owner="bob")
    sync(mirror)
    personal.forget(mirror.store, "ada")
    sync(mirror)
    assert held_in(repo.history.values()) and not held_in([repo.files])
    monkeypatch.setattr(syncing, "TIDY_SECONDS", 0)
    sync(later := start())
    assert not held_in(repo.history.values()) and [one.owner for one in list_votes(later.store)] == ["bob"]


def test_the_first_releases_mirror_restores_with_what_it_writes_during_the_upgrade(start, hub, tmp_path, monkeypatch):
    def first_release_writes(statement):
        with closing(sqlite3.connect(FORMAT_1.copy(tmp_path / "old") if not statement else tmp_path / "old")) as old:
            old.executescript(f"PRAGMA journal_mode = DELETE; {statement}")
        repo.add_commit(repo.files | {"store.sqlite": (tmp_path / "old").read_bytes()})
        repo.squash()

    hub.repos[DATASET] = repo = Repo(private=True)
    first_release_writes("")
    new = start()
    assert rows(new.store) == rows(Store(FORMAT_1.copy(tmp_path / "expected")))
    vote(new, "ab")
    hub.before_commit.append(lambda: first_release_writes("UPDATE votes SET comment = 'late'"))
    sync(new)
    first_release_writes("DELETE FROM pieces WHERE type = 'tops'")
    monkeypatch.setattr(syncing, "TIDY_SECONDS", 0)
    sync(later := start(), later)
    assert "store.sqlite" not in repo.files and len(repo.history) <= 2
    restored = start()
    assert {one.comment for one in list_votes(restored.store)} == {"late", None}
    assert len(rows(restored.store)["pieces"]) == len(rows(restored.store)["looks"]) == 1


def test_packs_of_an_older_format_are_migrated_and_those_of_a_later_one_left_alone(start, hub, tmp_path):
    with closing(replica.Replica(FORMAT_1.copy(tmp_path / "old"), "team/pilot")) as old:
        files = {name: path.read_bytes() for name, (path, _) in old.prepare(tmp_path).added.items()}
    hub.repos[DATASET] = Repo(private=True, files=files)
    assert rows(start().store) == rows(Store(FORMAT_1.copy(tmp_path / "expected")))
    hub.repos[DATASET].add_commit(files | {"format-99/00000001-a.rows.sqlite": b""})
    with pytest.raises(StoreError, match="later release"):
        start()


def test_a_kept_disk_sends_what_a_crash_left_unsent_and_refills_a_wiped_mirror(start, hub, tmp_path):
    sync(crashed := start(tmp_path / "kept.sqlite"))
    vote(crashed, "ab")
    sync(restarted := start(tmp_path / "kept.sqlite"))
    assert list(votes(start())) == ["ab"]
    hub.repos[DATASET] = Repo(private=True)
    sync(restarted)
    assert list(votes(restarted)) == list(votes(start())) == ["ab"]


@pytest.mark.parametrize("fault", ["refused", "damaged", "emptied", "public"])
def test_a_mirror_that_cannot_be_restored_stops_the_start_and_is_left_alone(start, hub, fault):
    vote(mirror := start(), "ab")
    sync(mirror)
    repo = hub.repos[DATASET]
    repo.private = fault != "public"
    if fault == "refused":
        hub.failures["resolve"] = 403
    elif repo.private:
        repo.add_commit({name: content[: 700 * (fault == "damaged")] for name, content in repo.files.items()})
    commit = repo.commit
    with pytest.raises(StoreError, match=r"could not be restored|is public"):
        start()
    assert repo.commit == commit
