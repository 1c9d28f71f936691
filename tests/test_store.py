import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from PIL import Image
from sqlalchemy import text

from fashion_demo import InputError
from fashion_demo.errors import StoreError
from fashion_demo.photos import load_photo
from fashion_demo.pilot import personal, report
from fashion_demo.store import items, looks, schema, votes, wardrobes
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from tests.running import ROOT, free_port

NASTY = "=1+1 <b>'; DROP TABLE votes; -- 100% é🙂"


@pytest.fixture(scope="module")
def postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            subprocess.run(
                [Path(initdb).with_name(program), "-D", "data", *arguments], user=user, cwd=folder, check=True
            )

        run("initdb", "-U", "stylist", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-p {port} -k {folder} -h 127.0.0.1", "start")
        yield f"postgres://stylist@127.0.0.1:{port}/postgres"
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.sqlite"
    with Store(address := request.getfixturevalue("postgres")).writing() as connection:
        connection.execute(text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
    return address


@pytest.fixture
def store(url):
    return Store(url)


def swatch(colour):
    return load_photo(Image.new("RGB", (32, 32), colour))


def add(store, owner, *colours):
    return [wardrobes.add_piece(store, owner, swatch(colour), "tops", colour)[0] for colour in colours]


def opener(piece):
    return swatch(piece.description)


def vote(store, owner, given, agree, **details):
    case = Case("score", given, [], "guided", "r1")
    votes.cast_vote(store, owner, case, {"score": 70.0}, opener, agree, **details)


def test_the_migrations_make_the_schema(store):
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_photo_is_kept_once_and_whole(store, url):
    (piece,) = add(store, "ada", "red")
    assert wardrobes.add_piece(store, "ada", swatch("red"), "bags", None) == (piece, False)
    assert wardrobes.list_pieces(Store(url), "ada") == [piece]
    assert items.open_photo(store, "ada", piece).digest == piece.digest


def test_nobody_reaches_what_is_anothers(store):
    worn = add(store, "ada", "red", "blue")
    look = looks.save_look(store, "ada", NASTY, worn, opener, 70, "why")
    for attempt in (
        lambda: items.photo_bytes(store, "bob", worn[0].digest),
        lambda: wardrobes.change_piece(store, "bob", worn[0].id, type="bags"),
        lambda: looks.annotate_look(store, "bob", look.id, "mine", ""),
        lambda: looks.find_look(store, "bob", look.id),
    ):
        with pytest.raises(InputError):
            attempt()
    wardrobes.delete_piece(store, "bob", worn[0].id)
    looks.delete_look(store, "bob", look.id)
    assert (wardrobes.list_pieces(store, "ada"), looks.list_looks(store, "ada")) == (worn, [look])


def test_looks_and_votes_outlive_their_pieces(store):
    red, blue, green = add(store, "ada", "red", "blue", "green")
    look = looks.save_look(store, "ada", None, [red, blue], opener, 70, "why")
    vote(store, "ada", [red, green], False)
    assert [wardrobes.delete_piece(store, "ada", piece.id) for piece in (red, blue, green)] == [[], [], []]
    assert looks.delete_look(store, "ada", look.id) == [blue.digest]
    (kept,) = votes.list_votes(store)
    assert [items.open_photo(store, "ada", piece).digest for piece in kept.case.given] == [red.digest, green.digest]


def test_a_second_click_changes_the_vote_and_adds_none(store):
    worn = add(store, "ada", "red", "blue")
    vote(store, "ada", worn, True, comment=NASTY)
    vote(store, "ada", worn[::-1], False)
    assert [(one.agree, one.comment) for one in votes.list_votes(store)] == [(False, NASTY)]


def test_no_vote_is_lost_or_doubled_in_a_crowd(store):
    worn = add(store, "ada", "red", "blue")
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda number: vote(store, f"visitor {number % 20}", worn, True), range(60)))
    assert len(votes.list_votes(store)) == 20


def test_the_report_and_its_exports(store):
    worn = add(store, "ada", "red", "blue")
    for number in range(10):
        vote(store, f"visitor {number}", worn, number < 8, comment=NASTY)
    cast = votes.list_votes(store)
    (row,) = report.agreement(cast)["task"]
    assert (row.votes, row.agreed, round(row.low, 3), round(row.high, 3)) == (10, 8, 0.49, 0.943)
    assert next(csv.DictReader(io.StringIO(report.as_csv(cast).decode("utf-8-sig"))))["comment"] == f"'{NASTY}"
    assert json.loads(report.as_jsonl(cast).splitlines()[0])["comment"] == NASTY
    assert len(list(report.disagreement_files(store, cast))) == 2 * 3


def test_a_visitor_can_take_and_delete_all_that_is_theirs(store):
    for owner in ("ada", "bob"):
        worn = add(store, owner, "red", "blue")
        looks.save_look(store, owner, f"{owner}'s secret", worn, opener, 70, "why")
        vote(store, owner, worn, True)
    files = dict(personal.personal_files(store, "ada"))
    assert len(files) == 3 + 2 and b"ada's secret" in files["looks and captions.json"]
    assert not any(b"bob" in content for content in files.values())
    personal.forget(store, "ada")
    assert len(list(personal.personal_files(store, "ada"))) == 3
    assert [one.owner for one in votes.list_votes(store)] == ["bob"]
    assert not store.path or not any(b"ada's secret" in path.read_bytes() for path in store.path.parent.iterdir())


def test_a_visitors_storage_is_limited(store, monkeypatch):
    monkeypatch.setattr(items, "MAX_STORED_MEGABYTES", 1e-6)
    with pytest.raises(InputError, match="that you may store"):
        add(store, "ada", "red")
    assert wardrobes.list_pieces(store, "ada") == []


def test_a_store_of_a_later_release_is_left_alone(store, url):
    with store.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    with pytest.raises(StoreError, match="later release"):
        Store(url)
    with store.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = :own"), {"own": schema.FORMAT})


def test_a_database_out_of_reach_is_one_line_without_its_password():
    with pytest.raises(StoreError, match="cannot be used") as error:
        Store(f"postgresql://stylist:hunter2@127.0.0.1:{free_port()}/pilot")
    assert "hunter2" not in str(error.value)


def test_a_store_of_format_1_opens_whole(tmp_path):
    store = Store(f"sqlite:///{shutil.copy(ROOT / 'tests/fixtures/store-format-1.sqlite', tmp_path)}")
    top, dress = wardrobes.list_pieces(store, "user:ada")
    assert (top.name, top.type, top.description) == ("top.webp", "tops", "navy striped top")
    assert wardrobes.list_captions(store, "user:ada") == [(dress, {"style_caption": "A dress for parties."})]
    (look,) = looks.list_looks(store, "user:ada")
    assert replace(look, id="") == looks.Look("", "Été", "For the trip", 71.5, "They match.", [top, dress])
    (cast,) = votes.list_votes(store)
    assert (cast.case, cast.agree, cast.pick, cast.comment) == (
        Case("blank", [top], [dress], "guided", "r1"),
        False,
        0,
        "=1+1",
    )
    assert all(items.open_photo(store, "user:ada", piece).digest == piece.digest for piece in (top, dress))
