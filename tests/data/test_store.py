import csv
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from PIL import Image
from sqlalchemy import MetaData, create_engine, select, text

from fashion_demo import InputError, limits
from fashion_demo.errors import StoreError
from fashion_demo.photos import load_photo
from fashion_demo.pilot import personal, report
from fashion_demo.store import captions, clients, items, lookbooks, looks, schema, votes, wardrobes
from fashion_demo.store.cases import Case
from fashion_demo.store.clients import FIRST
from fashion_demo.store.database import Store, upgrade
from tests import services
from tests.running import ROOT, free_port

FORMAT_1 = ROOT / "tests/fixtures/store-format-1.sqlite"
NASTY = "=1+1 <b>'; DROP TABLE votes; -- 100% é🙂"


@pytest.fixture(scope="module")
def postgres():
    with services.postgres() as port:
        yield f"postgres://stylist@127.0.0.1:{port}/postgres"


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


def add(store, owner, *colours, client=FIRST):
    return [wardrobes.add_item(store, owner, client, swatch(colour), "tops", colour)[0] for colour in colours]


def save(store, owner, name, worn, client=FIRST):
    return looks.add_look(store, owner, client, name, looks.ScoredOutfit(worn, opener, 70, "why"))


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
    assert wardrobes.add_item(store, "ada", FIRST, swatch("red"), "bags", None) == (piece, False)
    assert wardrobes.list_items(Store(url), "ada", FIRST) == [piece]
    assert items.open_photo(store, "ada", piece).digest == piece.digest


def test_nobody_reaches_what_is_anothers(store):
    worn = add(store, "ada", "red", "blue")
    look = save(store, "ada", NASTY, worn)
    for attempt in (
        lambda: items.photo_bytes(store, "bob", worn[0].digest),
        lambda: wardrobes.change_item(store, "bob", FIRST, worn[0].id, type="bags"),
        lambda: looks.annotate_look(store, "bob", FIRST, look.id, "mine", ""),
        lambda: looks.move_look(store, "bob", FIRST, look.id, 0),
    ):
        with pytest.raises(InputError):
            attempt()
    wardrobes.delete_item(store, "bob", FIRST, worn[0].id)
    looks.delete_look(store, "bob", FIRST, look.id)
    assert (wardrobes.list_items(store, "ada", FIRST), looks.list_looks(store, "ada", FIRST)) == (worn, [look])


def test_looks_and_votes_outlive_their_pieces(store):
    red, blue, green = add(store, "ada", "red", "blue", "green")
    look = save(store, "ada", None, [red, blue])
    vote(store, "ada", [red, green], False)
    assert [wardrobes.delete_item(store, "ada", FIRST, piece.id) for piece in (red, blue, green)] == [[], [], []]
    assert looks.delete_look(store, "ada", FIRST, look.id) == [blue.digest]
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
        save(store, owner, f"{owner}'s secret", worn)
        vote(store, owner, worn, True)
    files = dict(personal.personal_files(store, "ada"))
    assert len(files) == 3 + 2 and b"ada's secret" in files["looks and captions.json"]
    assert not any(b"bob" in content for content in files.values())
    personal.forget(store, "ada")
    assert len(list(personal.personal_files(store, "ada"))) == 3
    assert [one.owner for one in votes.list_votes(store)] == ["bob"]
    assert not store.path or not any(b"ada's secret" in path.read_bytes() for path in store.path.parent.iterdir())


def test_a_visitors_storage_is_limited(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_MEGABYTES", 1e-6)
    with pytest.raises(InputError, match="that you may store"):
        add(store, "ada", "red")
    assert wardrobes.list_items(store, "ada", FIRST) == []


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


def test_all_guests_together_are_limited_and_logins_are_not(store, monkeypatch):
    (red,) = add(store, "guest:1", "red")
    monkeypatch.setattr(limits, "MAX_GUEST_MEGABYTES", 1.5e-6 * len(items.photo_bytes(store, "guest:1", red.digest)))
    with pytest.raises(InputError, match="no more room for guests"):
        add(store, "guest:2", "red")
    assert add(store, "user:ada", "red", "blue")


def test_an_upload_that_was_on_its_way_does_not_outlive_deleting_everything(store):
    add(store, "ada", "red")
    personal.forget(store, "ada")
    with pytest.raises(InputError, match="client has been deleted"):
        add(store, "ada", "blue")
    (fresh,) = clients.list_clients(store, "ada")
    assert add(store, "ada", "blue", client=fresh.id)


def test_clients_are_kept_apart_and_items_can_be_sent_between_them(store):
    red, blue = add(store, "ada", "red", "blue")
    look = save(store, "ada", None, [red, blue])
    captions.change_caption(store, "ada", FIRST, red.id, style_caption="Hers")
    other = clients.add_client(store, "ada", NASTY).id
    assert [client.name for client in clients.list_clients(store, "ada")] == [clients.UNNAMED, NASTY]
    assert wardrobes.list_items(store, "ada", other) == looks.list_looks(store, "ada", other) == []
    moved = wardrobes.send_item(store, "ada", FIRST, red.id, other, keep=False)
    copied = wardrobes.send_item(store, "ada", FIRST, blue.id, other, keep=True)
    assert [wardrobes.list_items(store, "ada", id_) for id_ in (FIRST, other)] == [[blue], [moved, copied]]
    assert captions.list_captions(store, "ada", other)[moved.id].texts == {"style_caption": "Hers"}
    assert looks.list_looks(store, "ada", FIRST) == [look]
    assert clients.delete_client(store, "ada", FIRST) == []
    assert sorted(clients.delete_client(store, "ada", other)) == sorted([red.digest, blue.digest])


def test_one_photo_gives_several_items_whose_masks_are_kept_exactly(store):
    masks = [np.random.default_rng(seed).integers(0, 256, (24, 16)).astype(np.float32) / 255 for seed in (1, 2)]
    added = [wardrobes.add_item(store, "ada", FIRST, swatch("red"), "tops", "red", mask) for mask in (*masks, masks[0])]
    assert [new for _, new in added] == [True, True, False]
    (top, _), (other, _), _ = added
    assert np.array_equal(items.open_mask(store, "ada", top), masks[0])
    assert wardrobes.delete_item(store, "ada", FIRST, other.id) == [other.mask]


def test_a_look_follows_its_items_and_a_vote_keeps_them_as_they_were(store):
    red, blue = add(store, "ada", "red", "blue")
    save(store, "ada", None, [red, blue])
    vote(store, "ada", [red, blue], True)
    changed = wardrobes.change_item(store, "ada", FIRST, red.id, traits={"warmth": 5})
    assert looks.list_looks(store, "ada", FIRST)[0].pieces == [changed, blue]
    assert votes.list_votes(store)[0].case.given == [red, blue]


def test_a_lookbook_holds_the_ticked_looks_in_their_order(store):
    red, blue, green = add(store, "ada", "red", "blue", "green")
    first, second, third = (save(store, "ada", None, [red, blue]).id for _ in range(3))
    looks.annotate_look(store, "ada", FIRST, first, note="Kept")
    looks.replace_outfit(store, "ada", FIRST, first, looks.ScoredOutfit([red, green], opener, 50, "other"))
    looks.move_look(store, "ada", FIRST, third, 0)
    (book,) = lookbooks.list_lookbooks(store, "ada", FIRST)
    lookbooks.include_look(store, "ada", FIRST, book.id, second, False)
    assert lookbooks.list_lookbooks(store, "ada", FIRST)[0].looks == [third, first]
    assert looks.list_looks(store, "ada", FIRST)[1] == looks.Look(first, "Look 1", "Kept", 50, "other", [red, green])


def test_agreeing_takes_back_what_was_said_against(store):
    worn = add(store, "ada", "red", "blue")
    vote(store, "ada", worn, False, direction="lower", fault="season", comment="Hm")
    assert [(one.direction, one.fault) for one in votes.list_votes(store)] == [("lower", "season")]
    vote(store, "ada", worn, True)
    assert [(one.direction, one.fault, one.comment) for one in votes.list_votes(store)] == [(None, None, "Hm")]


def test_a_store_of_format_1_opens_whole(url, tmp_path):
    released = create_engine(f"sqlite:///{shutil.copy(FORMAT_1, tmp_path / 'released.sqlite')}")
    if url.startswith("sqlite"):
        url = str(released.url)
    else:
        with (
            released.connect() as source,
            create_engine(url.replace("postgres:", "postgresql+psycopg:")).connect() as to,
        ):
            upgrade(to, "1")
            (old := MetaData()).reflect(source)
            (new := MetaData()).reflect(to)
            for name in ("photos", "pieces", "copies", "looks", "votes"):
                to.execute(
                    new.tables[name].insert(), [row._asdict() for row in source.execute(select(old.tables[name]))]
                )
            to.commit()
    store = Store(url)
    assert [client.id for client in clients.list_clients(store, "user:ada")] == [FIRST]
    top, dress = wardrobes.list_items(store, "user:ada", FIRST)
    assert (top.name, top.type, top.description) == ("top.webp", "tops", "navy striped top")
    kept = captions.list_captions(store, "user:ada", FIRST)
    assert {id_: caption.corrections for id_, caption in kept.items()} == {
        dress.id: {"style_caption": "A dress for parties."}
    }
    (look,) = looks.list_looks(store, "user:ada", FIRST)
    assert replace(look, id="") == looks.Look("", "Été", "For the trip", 71.5, "They match.", [top, dress])
    assert [book.looks for book in lookbooks.list_lookbooks(store, "user:ada", FIRST)] == [[look.id]]
    (cast,) = votes.list_votes(store)
    assert cast.case == Case("blank", [top], [dress], "guided", "r1")
    assert (cast.id, cast.agree, cast.pick, cast.comment) == (cast.case.id("user:ada"), False, 0, "=1+1")
    assert all(items.open_photo(store, "user:ada", item).digest == item.digest for item in (top, dress))
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
