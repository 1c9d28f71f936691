"""What the lead's exports say when stylists change their minds or differ."""

import csv
import io
import json
from functools import partial

import pytest
from sqlalchemy import update

from fashion_demo import InputError
from fashion_demo.cli import main
from fashion_demo.photos import load_photo
from fashion_demo.pilot import report
from fashion_demo.pilot.mirror import Mirror
from fashion_demo.pilot.replay import replay
from fashion_demo.pilot.training_set import training_files
from fashion_demo.store import schema
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import cast_vote, list_votes
from tests.hub_stand_in import hub
from tests.running import photo

__all__ = ["hub"]

TYPES = {
    "grey-hoodie": "tops",
    "navy-breton-top": "tops",
    "blue-straight-jeans": "bottoms",
    "navy-lace-dress": "all-body",
}
PHOTOS = {name: load_photo(photo(name)) for name in TYPES}
HOODIE, BRETON, JEANS, DRESS = (StoredItem(name, PHOTOS[name].digest, name, TYPES[name], name) for name in TYPES)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store.sqlite")


def vote(store, task, given, candidates, output, agree, owner="ada", model=("guided", "r1"), **details):
    case = Case(task, given, candidates, *model)
    cast_vote(store, owner, case, output, lambda item: PHOTOS[item.id], agree, **details)


def score(store, points, agree, **details):
    vote(store, "score", [HOODIE, JEANS], [], {"score": points}, agree, **details)


def blank(store, agree, **details):
    vote(store, "blank", [JEANS], [HOODIE, BRETON], {"best": 0, "scores": [80, 60]}, agree, **details)


def caption(store, agree, **details):
    written = {"style_caption": "The model's.", "attribute_caption": "Lace."}
    vote(store, "caption", [DRESS], [], written, agree, **details)


def exported(store, table, column):
    try:
        content = dict(training_files(store, list_votes(store))).get(table, b"")
    except InputError:
        return set()
    return {row[column] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}


def tops(store):
    return exported(store, "outfits/items.csv", "description") - {JEANS.name}


@pytest.mark.parametrize(
    ("votes", "approved"),
    [
        ([partial(score, points=80, agree=True)], [HOODIE]),
        ([partial(score, points=20, agree=True)], []),
        ([partial(score, points=80, agree=False, direction="higher")], [HOODIE]),
        ([partial(score, points=20, agree=False, direction="higher")], []),
        ([partial(blank, agree=False, pick=BRETON)], [BRETON]),
        ([partial(score, points=80, agree=False), partial(blank, agree=True)], []),
        ([partial(score, points=80, agree=True), partial(blank, agree=False, pick=BRETON)], [HOODIE, BRETON]),
        ([partial(score, points=80, agree=True), partial(score, points=80, agree=False, owner="bob")], []),
        ([partial(score, points=80, agree=True), partial(score, points=80, agree=False, model=("guided", "r2"))], []),
    ],
)
def test_an_outfit_is_exported_only_if_no_last_word_rejects_it(store, votes, approved):
    for cast in votes:
        cast(store)
    assert tops(store) == {item.name for item in approved}


def test_going_back_to_an_older_vote_makes_it_the_last_word(store):
    score(store, 80, False)
    score(store, 80, False, model=("guided", "r2"))
    score(store, 80, True)
    assert tops(store) == {HOODIE.name}


def test_a_correction_is_gone_once_she_agrees(store):
    caption(store, False, correction="Hers.")
    with store.writing() as connection:  # as the first release left it
        connection.execute(update(schema.votes).values(agree=True))
    assert exported(store, "captions/dresses.csv", "caption") == {"The model's."}
    assert b"Hers" not in report.as_csv(list_votes(store)) + report.as_jsonl(list_votes(store))


def test_every_correction_of_one_dress_is_exported_and_not_what_they_replace(store):
    caption(store, True, owner="cat")
    caption(store, False, correction="Ada's.", attribute_correction="Navy lace.")
    caption(store, False, correction="Bob's.", owner="bob")
    assert exported(store, "captions/dresses.csv", "caption") == {"Ada's.", "Bob's."}
    assert exported(store, "attributes/dresses.csv", "caption") == {"Navy lace."}


def test_the_lead_reads_a_spaces_comments_with_a_thumbs_up_too(hub, tmp_path, capsys):
    space = Mirror("team/pilot", tmp_path / "space.sqlite")
    score(space.store, 80, True, comment="Lovely\x1b[2J")
    space.stop()
    commit = hub.repos["dataset", "team/pilot"].commit
    for options in ([], ["--json"]):
        with pytest.raises(SystemExit):
            main(["feedback", "--mirror", "team/pilot", *options])
    text, _, as_json = capsys.readouterr().out.partition("{")
    assert r"ada agreed with a score: 'Lovely\x1b[2J'" in text
    assert json.loads("{" + as_json)["comments"][0]["agree"]
    assert hub.repos["dataset", "team/pilot"].commit == commit


def test_a_replay_asks_the_model_that_was_voted_on(store, stylist):
    other = stylist.using("stacked")
    then = other.score(other.item(PHOTOS[item.id], item.type, item.description) for item in (HOODIE, JEANS)).score
    score(store, then, True, model=("stacked", other.outfit_model.revision))
    score(store, then, True, model=("stacked", "since retrained"))
    same, gone = replay(store, list_votes(store), None, None)
    assert same["now"]["score"] == gone["now"]["score"] == pytest.approx(then, abs=1e-3)
    assert (same["same_model"], gone["same_model"]) == (True, False)
    assert all(
        case["model"].startswith("dot-product") for case in replay(store, list_votes(store), "dot-product", None)
    )
