"""What one visitor's work costs, and what it leaves behind."""

import pytest

from fashion_demo.photos import load_photo
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.votes import list_votes
from fashion_demo.store.wardrobes import captions_of, change_piece
from fashion_demo.ui.server.visitors import Visitor
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.visit import Visit
from tests.running import photo


@pytest.fixture
def visit(tmp_path):
    return Visit(Studio(Settings(database_url=f"sqlite:///{tmp_path}/store.sqlite", compare=())), Visitor("user:ada"))


def test_an_uploaded_dress_is_captioned_once_and_can_then_be_found(visit):
    piece, new = visit.add_dress(load_photo(photo("navy-lace-dress")))
    assert new and "navy" in piece.description and piece.description.endswith("dress")
    shown = visit.caption(visit.garment(piece.id).open())
    assert visit.studio.caption.cache_info().misses == 1
    assert captions_of(visit.store, visit.owner, piece.id) == shown.summary()
    assert visit.stylist.search("navy dress", visit.mine.ready()) == [piece.id]
    visit.delete(piece.id)
    assert visit.studio.caption.cache_info().currsize == 0


def test_a_corrected_caption_outlives_a_second_upload(visit):
    dress, corrected = load_photo(photo("red-satin-gown")), {"style_caption": "A gown for the opera."}
    piece, _ = visit.add_dress(dress)
    change_piece(visit.store, visit.owner, piece.id, captions=corrected)
    assert visit.add_dress(dress) == (piece, False)
    assert captions_of(visit.store, visit.owner, piece.id) == corrected


def test_a_pick_tells_apart_two_candidates_with_one_photo(visit):
    own, _ = visit.add(load_photo(photo("mustard-cardigan")), description="my own cardigan")
    candidates = [own.id, "catalog:mustard-cardigan"]
    for index, ref in enumerate(candidates):
        visit.vote(visit.case("blank", ["catalog:blue-straight-jeans"], candidates), False, pick=ref)
        assert [vote.pick for vote in list_votes(visit.store)] == [index]
