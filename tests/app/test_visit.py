"""What one visitor's work costs, and what it leaves behind."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo.photos import load_photo
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.votes import list_votes
from fashion_demo.ui.server.visitors import Visitor
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.views.reasons import points, whole_points
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.work import captions, items
from tests.running import photo

ADA = Visitor("user:ada")


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "range").mkdir()
    for name in ("mustard-cardigan", "blue-straight-jeans"):
        shutil.copy(photo(name), tmp_path / "range")
    return Settings(database_url=f"sqlite:///{tmp_path}/store.sqlite", compare=(), catalog=tmp_path / "range")


@pytest.fixture
def visit(settings):
    return Visit(Studio(settings), ADA)


def test_an_uploaded_dress_is_captioned_once_and_can_then_be_found(visit):
    ref, new = captions.add_dress(visit, load_photo(photo("navy-lace-dress")))
    shown, _ = captions.caption(visit, ref)
    assert new and visit.studio._captions.cache_info().misses == 1
    assert [kept.texts for _, kept in captions.table(visit)] == [shown.summary()]
    assert visit.stylist.search("navy dress", visit.mine.ready()) == [ref]
    items.delete(visit, ref)
    assert visit.studio._captions.cache_info().currsize == 0


def test_a_correction_changes_one_box_outlives_a_second_upload_and_reaches_the_lead(visit):
    ref, _ = captions.add_dress(visit, dress := load_photo(photo("red-satin-gown")))
    captions.correct(visit, ref, "style_caption", "A gown for the opera.")
    captions.correct(Visit(visit.studio, ADA), ref, "attribute_caption", "Satin.")
    assert captions.add_dress(visit, dress) == (ref, False)
    ((_, kept),) = captions.table(visit)
    assert kept.corrections == {"style_caption": "A gown for the opera.", "attribute_caption": "Satin."}
    (vote,) = list_votes(visit.store)
    assert (vote.agree, vote.correction, vote.attribute_correction) == (False, "A gown for the opera.", "Satin.")


def test_a_pick_tells_apart_two_candidates_with_one_photo(visit):
    own, _ = items.add(visit, load_photo(photo("mustard-cardigan")), description="my own cardigan")
    candidates = [own, "catalog:mustard-cardigan.webp"]
    for index, ref in enumerate(candidates):
        visit.vote(visit.case("blank", ["catalog:blue-straight-jeans.webp"], candidates), False, pick=ref)
        assert [vote.pick for vote in list_votes(visit.store)] == [index]


def test_two_servers_on_one_store_see_each_others_writes(visit, settings):
    other = Studio(settings)

    def seen():
        return [(item.ref, item.description) for item in Visit(other, ADA).mine.all()]

    assert seen() == []
    ref, _ = items.add(visit, load_photo(photo("grey-hoodie")))
    assert seen() == [(ref, None)]
    items.change(visit, ref, description="marl")
    assert seen() == [(ref, "marl")]
    items.delete(visit, ref)
    assert seen() == []


def test_a_catalogue_photo_can_be_replaced_broken_and_deleted_while_the_server_runs(visit, settings):
    ref, path, catalog = (
        "catalog:mustard-cardigan.webp",
        settings.catalog / "mustard-cardigan.webp",
        visit.studio.catalog,
    )
    assert len(catalog.ready()) == 2
    before = visit.studio.picture(visit.item(ref), "small")
    shutil.copy(photo("tan-ankle-boots"), path)
    assert visit.encoded([ref])[0].type == "shoes" and visit.studio.picture(visit.item(ref), "small") != before
    for damage, cause in ((lambda: path.write_text("not a photo"), "not a photo"), (path.unlink, "not found")):
        damage()
        visit.find(ref)
        assert len(catalog.ready()) == 1 and visit.find(ref) is None and cause in catalog.unreadable[ref]


@given(st.floats(0, 100), st.lists(st.floats(-100, 100), min_size=1, max_size=8))
def test_whole_points_add_up_and_each_is_within_a_point(base, effects):
    shown = whole_points(effects, total := points(base + sum(effects)) - points(base))
    assert sum(shown) == total and all(abs(one - effect) <= 1 for one, effect in zip(shown, effects, strict=True))
