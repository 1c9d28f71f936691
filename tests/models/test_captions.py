import copy
import re

import numpy as np
import pytest
import torch
from PIL import Image, ImageFilter

from fashion_demo import InputError
from fashion_demo.captions import vocabulary
from fashion_demo.captions.looks import LOOKS, look_of_caption
from fashion_demo.captions.search import MAX_TOKENS, beam_search
from fashion_demo.captions.vocabulary import END
from fashion_demo.encoders.features import Inputs
from fashion_demo.photos import load_photo
from fashion_demo.training.captions.attributes import visible_caption
from fashion_demo.training.captions.data import colour_of_dress
from fashion_demo.training.segmenter.mannequins import worn
from tests.running import photo
from tests.scenes import flat_lay, lifted

# What each drawing shows, and what it does not.
DRAWN = {
    "navy-lace-dress": ("navy", "long sleeves|maxi"),
    "red-satin-gown": ("red", "long sleeves|mini"),
    "grey-knit-dress": ("grey", "sleeveless|straps|floral"),
    "little-black-dress": ("black", "maxi|floral"),
    "green-polka-dot-dress": ("green", "stripe"),
    "yellow-tiered-dress": ("yellow", "stripe|knit"),
    "ivory-floral-sundress": ("floral|flower|print", "long sleeves|knit"),
    "blue-striped-shirt-dress": ("blue|stripe", "floral|straps"),
}


@pytest.mark.parametrize("name", DRAWN)
def test_captions_say_what_the_drawing_shows(stylist, name):
    assert re.search(DRAWN[name][0], stylist.caption(photo(name)).style_caption.text.lower())


@pytest.mark.parametrize("name", DRAWN)
def test_captions_are_whole_and_say_nothing_that_is_not_there(stylist, name):
    caption, (_, absent) = stylist.caption(photo(name)), DRAWN[name]
    assert not re.search(absent, caption.style_caption.text.lower())
    assert look_of_caption(caption.style_caption.text) == caption.look == max(caption.looks, key=caption.looks.get)
    assert list(caption.looks) == list(LOOKS) and sum(caption.looks.values()) == pytest.approx(1, abs=1e-4)
    for sentence in (caption.style_caption, caption.attribute_caption):
        assert not re.search(r"\b(lined|lining|cotton|viscose|zip)\b|\b(and|with|a|the|for)\.", sentence.text)
        assert len(sentence.heatmaps) == len(sentence.words) == len(sentence.text.split())
        assert np.allclose(sentence.heatmaps.sum(axis=(1, 2)), 1, atol=1e-3)
        assert sentence.alternatives and sentence.text not in sentence.alternatives


@pytest.mark.parametrize("look", LOOKS)
def test_a_caption_is_written_for_the_look_that_is_asked_for(stylist, look):
    caption = stylist.caption(photo("little-black-dress"), look=look.upper())
    assert look_of_caption(caption.style_caption.text) == caption.look == look
    assert "black" in caption.style_caption.words
    assert caption.looks == stylist.caption(photo("little-black-dress")).looks


def test_a_training_caption_gives_the_colour_of_the_dress_and_not_of_a_detail():
    assert colour_of_dress("White dots cover this sleeveless black mini, for a black-tie party.") == "black"
    assert colour_of_dress("Pink flowers cover this midi, lovely with white trainers.") is None


def test_an_unknown_look_is_refused(stylist):
    with pytest.raises(InputError, match="“gym” is not a look"):
        stylist.caption(photo("little-black-dress"), look="gym")


def test_her_word_that_it_is_a_dress_wins(stylist):
    assert (
        "camel" in (words := stylist.caption(photo("camel-wool-coat"), is_dress=True).style_caption.words)
        or "beige" in words
    )
    with pytest.raises(InputError, match="coat, not a dress"):
        stylist.caption(photo("camel-wool-coat"))


def test_the_dress_is_found_among_other_things_on_a_floor(stylist):
    sentence = stylist.caption(flat_lay("navy-blazer", "red-satin-gown")[0]).style_caption
    assert (
        "red" in sentence.words
        and sentence.heatmaps[..., : sentence.heatmaps.shape[2] // 2].sum(axis=(1, 2)).max() < 0.05
    )


def test_labels_follow_the_dress(stylist):
    assert stylist.caption(photo("red-satin-gown")).occasion == "formal"
    assert stylist.caption(photo("grey-knit-dress")).season == "winter"


def test_neck_words_look_at_the_top_of_the_dress(stylist):
    captions = [stylist.caption(photo(name)) for name in DRAWN]
    sentences = [own for caption in captions for own in (caption.style_caption, caption.attribute_caption)]
    maps = [m for s in sentences for word, m in zip(s.words, s.heatmaps, strict=True) if re.search("neck|collar", word)]
    assert len(maps) >= 4
    assert all(heatmap[: len(heatmap) // 3].sum() > 0.6 for heatmap in maps)


def test_the_baseline_is_written_on_request(stylist):
    assert stylist.caption(photo("navy-lace-dress")).baseline_caption is None
    caption = stylist.caption(photo("navy-lace-dress"), baseline=True, look="party")
    assert "party" in caption.baseline_caption.words and caption.baseline_caption.text != caption.style_caption.text


@pytest.mark.parametrize(
    ("name", "seen"), [("tan-ankle-boots", "boots"), ("blue-straight-jeans", "jeans"), ("straw-sun-hat", "a hat")]
)
def test_what_is_not_a_dress_is_refused_and_named(stylist, name, seen):
    with pytest.raises(InputError, match=f"{name}.webp seems to show {seen}"):
        stylist.caption(photo(name))


def test_a_blank_photo_is_refused(stylist):
    with pytest.raises(InputError, match="not a dress"):
        stylist.caption(Image.new("RGB", (300, 400), "white"))


def test_beam_search_ends_when_the_decoder_never_would(stylist):
    captioner, dress = (
        copy.deepcopy(stylist.caption_model.attributes),
        stylist.segmenter.dress(load_photo(photo("navy-lace-dress"))),
    )
    captioner.predict[-1].bias[END] = -1e4
    inputs, hints = Inputs.of(stylist.writer.extractor([dress.cutout])), torch.zeros(1, captioner.config.hints)
    drafts = beam_search(captioner, captioner.context(inputs, hints, torch.tensor([0])), 3)
    assert len(drafts[0].tokens) == len(drafts[0].attention) == MAX_TOKENS


@pytest.mark.parametrize(
    ("written", "visible"),
    [
        (
            "Short dress in cotton jersey with a V-neck, a concealed zip at the back and long sleeves. Lined.",
            "short dress in jersey with a v-neck and long sleeves",
        ),
        ("Dress in soft TencelTM lyocell denim.", "dress in soft denim"),
        ("Dress with a V-neck, adjustable straps and a belt.", "dress with a v-neck, straps and a belt"),
        ("Dress with a collar, padded shoulders and a belt.", "dress with a collar and a belt"),
        ("Nursing dress with pleats down the front and back.", "dress with pleats down the front"),
    ],
)
def test_training_captions_lose_what_no_photo_shows(written, visible):
    assert visible_caption(written) == visible


def test_a_worn_dress_is_named_and_looked_at_and_its_wearer_is_not(stylist):
    for seed in range(3):
        scene, mask = worn(lifted("green-polka-dot-dress"), np.random.default_rng(seed))
        sentence = stylist.caption(scene).style_caption
        near = np.asarray(mask.filter(ImageFilter.MaxFilter(15)).resize(sentence.heatmaps.shape[:0:-1])) / 255
        assert "green" in sentence.words
        assert (sentence.heatmaps * near).sum(axis=(1, 2)).mean() > 0.9


def test_captions_and_outfits_share_one_encoder(stylist):
    assert stylist.writer.extractor.encoder is stylist.item_encoder.extractor.encoder


def test_a_sentence_has_its_capitals():
    words = vocabulary.tokenise("a v-neck sundress, for sunday lunch")
    assert vocabulary.sentence(words) == "A V-neck sundress, for Sunday lunch."
