"""The lookbook, as a PDF reader sees it."""

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from fashion_demo.catalog import read_catalog
from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_NAME, MAX_NOTE, MAX_PIECES
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.styling.lookbook import Cutout, Lookbook, LookPage, write_pdf, write_png

MARGIN = 54  # points; just under the page's own


@pytest.fixture(scope="module")
def cutouts():
    listed = read_catalog(STARTER_WARDROBE).pieces.values()
    return [Cutout(item.description, item.type, Image.open(item.image).convert("RGBA")) for item in listed]


@pytest.fixture
def printed(tmp_path):
    def pages(book):
        write_pdf(book, tmp_path / "book.pdf")
        return pypdfium2.PdfDocument((tmp_path / "book.pdf").read_bytes())

    return pages


def text_of(page):
    return page.get_textpage().get_text_range().replace("\r\n", "\n")


def test_a_book_has_a_cover_a_page_a_look_and_its_lists(cutouts, printed):
    note = 'Roll the sleeves.\n#panic("x") *not bold* $5 -- <b>'
    looks = [LookPage("Market", cutouts[:2], note), LookPage("Dinner", cutouts[2:4], "", 86.4, ["Navy suits red"])]
    book = Lookbook("Rome", looks, "Amara Okafor", "Léa Martin", "June", packing=cutouts[:4], shopping=cutouts[4:5])
    cover, market, dinner, packing, shopping = map(text_of, printed(book))
    assert all(words in cover for words in ("Rome", "Amara Okafor", "Léa Martin", "June"))
    assert note in market and cutouts[0].label in market and "SCORE" not in market
    assert "86" in dinner and "Navy suits red" in dinner
    assert "Packing list" in packing and "Shopping list" in shopping
    assert cutouts[4].label in " ".join(shopping.split())
    assert len(printed(Lookbook("", looks))) == 3


def test_a_look_with_no_name_of_its_own_goes_by_its_place(cutouts, printed):
    _, first, second = map(text_of, printed(Lookbook("", [LookPage(name, cutouts[:2]) for name in ("Look 7", "Tea")])))
    assert first.startswith("Look 1\n") and second.startswith("LOOK 2\nTea\n")


def test_a_book_without_looks_is_refused(printed):
    with pytest.raises(InputError, match="at least one look"):
        printed(Lookbook("Rome", []))


@pytest.mark.parametrize("pair", ["東京", "서울", "👗👠", "שם", "मन", "สว"])
def test_other_scripts_and_emoji_are_drawn(cutouts, tmp_path, pair):
    """Two characters that no font has would both be drawn as the same box."""
    pictures = []
    for character in pair:
        write_png(LookPage(character, []), tmp_path / "look.png")
        pictures.append(np.asarray(Image.open(tmp_path / "look.png")))
    assert not np.array_equal(*pictures)


def test_the_longest_words_stay_on_the_page_and_off_the_score(cutouts, printed):
    name, note = "W" * MAX_NAME, "M" * MAX_NOTE
    items = [Cutout(name, item.type, item.image) for item in cutouts[::3][:MAX_PIECES]]
    pages = printed(Lookbook(name, [LookPage(name, items, note, 56)], name, name, note, items[:3]))
    for page in pages:
        text, (width, height) = page.get_textpage(), page.get_size()
        boxes = np.array([text.get_charbox(n) for n in range(text.count_chars()) if text.get_text_range(n, 1) in "WM"])
        assert boxes.min() > MARGIN and boxes[:, 2].max() < width - MARGIN and boxes[:, 3].max() < height - MARGIN
    look = next(page for page in pages if "LOOK 1" in text_of(page)).get_textpage()
    assert look.get_text_bounded(left=width - MARGIN - 60, bottom=height - 130).split() == ["SCORE", "56"]
    assert "".join(map(text_of, pages)).count("M") == 2 * MAX_NOTE


def test_twenty_looks_are_small_enough_to_email(cutouts, tmp_path):
    looks = [LookPage(f"Look {n}", cutouts[n::20]) for n in range(20)]
    write_pdf(Lookbook("Spring", looks, packing=cutouts), tmp_path / "book.pdf")
    assert (tmp_path / "book.pdf").stat().st_size < 5e6


def test_the_png_grows_to_hold_a_long_note(cutouts, tmp_path):
    write_png(LookPage("Market", cutouts[:3], "a line\n" * 100), tmp_path / "look.png")
    width, height = Image.open(tmp_path / "look.png").size
    assert height > 2 * width
