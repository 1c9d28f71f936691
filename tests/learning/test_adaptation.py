"""Adapting the shipped models to simulated feedback on the starter wardrobe."""

import json
import random
import shutil
from itertools import product

import httpx
import pytest
from playwright.sync_api import expect

from fashion_demo import InputError, Stylist
from fashion_demo.cli import main
from fashion_demo.photos import load_photo
from fashion_demo.pilot.adaptation import outfits
from fashion_demo.pilot.adaptation.learning import adapt
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.pilot.adaptation.trials import Measure, decide
from fashion_demo.pilot.adaptation.wishes import wish_of
from fashion_demo.pilot.replay import replay
from fashion_demo.store.cases import Case
from fashion_demo.store.clients import list_clients
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import Vote, cast_vote, list_votes
from fashion_demo.store.wardrobes import add_item, change_item
from tests.browsing import Browsing
from tests.running import Server, photo

LOOK = ("white-poplin-shirt", "black-pencil-skirt")


def of_type(wardrobe, type_):
    return [name for name, item in wardrobe.items() if item.type == type_]


def vote(store, stylist, wardrobe, names, likes):
    """`likes` says whether she would wear it."""
    items = [wardrobe[name] for name in names]
    stored = [StoredItem(n, i.photo_digest, n, i.type, i.description) for n, i in zip(names, items, strict=True)]
    case, score = Case("score", stored, [], "guided", stylist.outfit_model.revision), stylist.score(items).score
    agree, direction = likes == (score >= 55), "higher" if likes else "lower"
    cast_vote(store, "ada", case, {"score": score}, lambda own: load_photo(photo(own.id)), agree, direction=direction)


@pytest.fixture(scope="module")
def pairs(wardrobe):
    found = list(product(of_type(wardrobe, "tops"), of_type(wardrobe, "bottoms")))
    random.Random(0).shuffle(found)
    return found


@pytest.fixture(scope="module")
def pilot(stylist, wardrobe, pairs, tmp_path_factory):
    """The store of a team that will not wear a skirt, and otherwise agrees with the model."""
    store = Store(tmp_path_factory.mktemp("pilot") / "store.sqlite")
    for pair in pairs:
        liked = "skirt" not in pair[1] and stylist.score(wardrobe[name] for name in pair).score >= 55
        vote(store, stylist, wardrobe, pair, liked)
    store.scrub()
    return store.path


def test_outfits_in_a_batch_score_as_they_do_alone(stylist, wardrobe, pairs):
    some = [[wardrobe[name] for name in (*pair, *["red-court-shoes"] * (n % 2))] for n, pair in enumerate(pairs[:6])]
    expected = [stylist.score(outfit).score for outfit in some]
    assert outfits.Outfits(stylist.scorer, some).scores().tolist() == pytest.approx(expected, abs=1e-3)


def test_each_kind_of_vote_asks_for_what_she_meant():
    def wish(task, candidates, output, agree, pick=None):
        case = Case(task, ["top"], candidates, "guided", "r1")
        own = wish_of(Vote("id", "ada", case, output, agree, pick, None, None, None))
        return [outfit[-1] for outfit in own.outfits], [outfit[-1] for outfit in own.rivals], own.low, own.high

    blank, swap = {"best": 1, "scores": [60, 80, 70]}, {"before": 50, "after": 70}
    assert wish("blank", list("abc"), blank, True)[:2] == (["b"], ["c", "a"])
    assert wish("blank", list("abc"), blank, False, pick=0)[:2] == (["a"], ["b", "c"])
    assert wish("blank", list("abc"), blank, False)[:2] == (["c", "a"], ["b"])
    assert wish("swap", ["out", "in"], swap, True)[:2] == (["in"], ["out"])
    assert wish("swap", ["out", "in"], swap, False)[:2] == (["out"], ["in"])
    scores = [wish("score", [], {"score": score}, agree)[2:] for score in (20, 90) for agree in (True, False)]
    assert scores == [(0, 35), (55, 100), (75, 100), (0, 55)]


def test_a_gain_must_be_clear_and_must_not_cost_the_models_own_skill():
    def better(before, after, skill=0.9):
        return decide("part", 40, "held back", before, after, Measure("skill", 0.9, skill), 0.85).better

    assert better([0] * 5 + [1] * 5, [1] * 10)
    assert not better([0] * 5 + [1] * 5, [1] * 10, skill=0.8)
    assert not better([0, 0, 1, 1, 1], [1, 1, 0, 1, 1]) and not better([1] * 5, [1] * 5)


def test_too_little_feedback_gives_no_model(stylist, wardrobe, tmp_path):
    adaptations = Adaptations(Store(tmp_path / "store.sqlite"), stylist)
    trials, saved = adapt(adaptations)
    assert saved is None and all("at least 20" in trial.verdict for trial in trials)
    with pytest.raises(InputError, match="no adaptation"):
        adaptations.choose("missing")


def test_the_command_learns_a_taste_and_writes_a_checkpoint_that_names_its_origin(
    pilot, stylist, wardrobe, tmp_path, capsys
):
    store = Store(shutil.copy(pilot, tmp_path / "store.sqlite"))

    def run(*options):
        with pytest.raises(SystemExit):
            main(["adapt", "--json", "--database-url", f"sqlite:///{store.path}", *map(str, options)])
        return json.loads(capsys.readouterr().out)

    result = run("--use", "--out", tmp_path / "ours")
    (held, _) = next(part for part in result["parts"] if part["part"] == outfits.PART)["measures"]
    assert result["in_use"] and held["after"] >= held["before"] + 0.1
    adapted, look = Adaptations(store, stylist).in_use(), LOOK
    written = Stylist.load(tmp_path / "ours" / "outfits")
    before, after, loaded = (own.score(wardrobe[name] for name in look).score for own in (stylist, adapted, written))
    assert after < before - 15 and loaded == pytest.approx(after, abs=1e-3)
    assert f"`outfits`, revision `{stylist.outfit_model.revision}`" in (tmp_path / "ours/outfits/README.md").read_text()

    vote(store, adapted, wardrobe, look, likes=False)
    (replayed,) = replay(store, list_votes(store, revision=adapted.outfit_model.revision), None, None)
    assert replayed["same_model"] and replayed["now"]["score"] == pytest.approx(after, abs=0.1)
    assert run()["adaptation"] is None  # no better than the one now in use


def test_corrected_traits_are_learnt_for_pieces_that_nobody_corrected(stylist, wardrobe, tmp_path):
    """To this team, all shoes are for the depth of winter."""
    store, (*shoes, unseen) = Store(tmp_path / "store.sqlite"), of_type(wardrobe, "shoes")
    client = list_clients(store, "ada")[0].id
    for name, side in product(shoes, (300, 340, 380, 420)):
        item, _ = add_item(
            store, "ada", client, load_photo(load_photo(photo(name)).image.resize((side, side))), "shoes", None
        )
        change_item(store, "ada", client, item.id, traits={"warmth": 5, "kind": "moon boots for a yeti"})
    adaptations = Adaptations(store, stylist)
    trials, saved = adapt(adaptations)
    assert [trial.part for trial in trials if trial.better] == ["Traits"], trials
    adapted = adaptations.stylist(saved)
    before, after = (own.item(photo(unseen), "shoes").traits for own in (stylist, adapted))
    assert after.warmth > before.warmth and after.colour == before.colour
    assert adapted.item(photo("white-t-shirt")).traits == stylist.item(photo("white-t-shirt")).traits


def test_captions_take_on_a_house_style_with_its_new_words(stylist, wardrobe, tmp_path):
    store, written = Store(tmp_path / "store.sqlite"), {"style_caption": "Dull.", "attribute_caption": "Plain."}
    for name, item in list(wardrobe.items())[:24]:
        case = Case("caption", [StoredItem(name, item.photo_digest, name, item.type, None)], [], "captions", "r1")
        text = "Darling, this number is simply scrumptious for a party."
        cast_vote(store, "ada", case, written, lambda own: load_photo(photo(own.id)), False, correction=text)
    adaptations = Adaptations(store, stylist)
    trials, saved = adapt(adaptations)
    assert [trial.part for trial in trials if trial.better] == ["Style captions"], trials
    adapted = adaptations.stylist(saved)
    before, after = (own.caption(photo("navy-lace-dress"), baseline=True) for own in (stylist, adapted))
    assert "scrumptious" in after.style_caption.text and "scrumptious" not in before.style_caption.text
    assert after.attribute_caption.text == before.attribute_caption.text
    assert after.baseline_caption.text == before.baseline_caption.text
    assert adapted.outfit_model is stylist.outfit_model
    assert adapted.caption_model.revision != stylist.caption_model.revision


def test_the_lead_adapts_and_switches_and_goes_back_with_no_restart(pilot, new_home, browser, tmp_path):
    path, look = shutil.copy(pilot, tmp_path), [f"catalog:{name}" for name in LOOK]
    with Server(
        new_home(), "--users", "ada:1,lee:2", "--admins", "lee", "--database-url", f"sqlite:///{path}"
    ) as server:
        ada, lead = server.client(("ada", "1")), Browsing(browser, server, ("lee", "2"))

        def score():
            ada.predict("score", look, True, api_name="/vote")
            return ada.predict(look, api_name="/score")["score"]

        asked = {"action": "adapt", "arguments": {}}
        assert "Only the pilot's admins" in httpx.post(f"{server.url}fashion/act", json=asked, cookies=ada.cookies).text
        before = score()
        lead.click("Pilot", "tab")
        lead.click("Adapt the models")
        expect(lead.page.get_by_text("Agreement with held-back votes")).to_be_visible(timeout=120_000)
        assert score() == before
        lead.click("Use this one")
        assert score() < before - 15
        assert ada.predict(look, 1, "catalog", api_name="/swaps") is not None
        lead.click("Go back to the original")
        assert score() == pytest.approx(before) and lead.errors == []
    assert len({own.case.revision for own in list_votes(Store(f"sqlite:///{path}"), owner="user:ada")}) == 2
