import copy
import re

import numpy as np
import pytest
import torch
from PIL import Image, ImageFilter

from fashion_demo import InputError
from fashion_demo.captions import rules
from fashion_demo.captions.looks import look_of_caption, look_of_labels
from fashion_demo.captions.search import MAX_TOKENS, beam_search
from fashion_demo.captions.vocabulary import END
from fashion_demo.photos import load_photo
from fashion_demo.training.attribute_captions import visible_caption
from fashion_demo.training.backdrops import cut_out
from fashion_demo.training.mannequins import worn
from fashion_demo.training.style_captions import season_of
from tests.running import photo

DRAWN = {
    "navy-lace-dress": "sleeveless navy",
    "red-satin-gown": "red",
    "grey-knit-dress": "grey",
    "little-black-dress": "black",
    "green-polka-dot-dress": "green",
    "yellow-tiered-dress": "yellow",
    "ivory-floral-sundress": "floral",
    "blue-striped-shirt-dress": "blue",
}


@pytest.mark.parametrize("name", DRAWN)
def test_captions_match_the_drawing_and_each_other(stylist, name):
    caption = stylist.caption(photo(name))
    assert re.search(DRAWN[name], caption.style_caption.text)
    assert look_of_caption(caption.style_caption.text) == look_of_labels(caption.summary())
    assert sum(caption.looks.values()) == pytest.approx(1, abs=1e-4)
    said = {claim for s in (caption.style_caption, caption.attribute_caption) for claim in rules.claims(tuple(s.words))}
    assert len(said) == len(dict(said))
    for sentence in (caption.style_caption, caption.attribute_caption):
        assert not re.search(r"\b(lined|lining|cotton|viscose|zip)\b|\b(and|with|a|the|for)\.", sentence.text)
        assert len(sentence.heatmaps) == len(sentence.words) == len(sentence.text.split())
        assert np.allclose(sentence.heatmaps.sum(axis=(1, 2)), 1, atol=1e-3)
        assert sentence.alternatives and sentence.text not in sentence.alternatives


def test_labels_follow_the_dress(stylist):
    assert stylist.caption(photo("red-satin-gown")).occasion == "formal"
    assert stylist.caption(photo("grey-knit-dress")).season == "winter"


def test_neck_words_look_at_the_top_of_the_dress(stylist):
    sentences = [stylist.caption(photo(name)).style_caption for name in DRAWN]
    maps = [m for s in sentences for word, m in zip(s.words, s.heatmaps, strict=True) if re.search("neck|collar", word)]
    assert len(maps) >= 4
    assert all(heatmap[: len(heatmap) // 3].sum() > 0.6 for heatmap in maps)


def test_the_baseline_is_written_on_request(stylist):
    assert stylist.caption(photo("navy-lace-dress")).baseline_caption is None
    assert "dress" in stylist.caption(photo("navy-lace-dress"), baseline=True).baseline_caption.words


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
    model, (features,) = stylist.caption_model, stylist.caption_backbone.photos([load_photo(photo("navy-lace-dress"))])
    network = copy.deepcopy(model.attributes)
    network.decoder.predict[-1].bias[END] = -1e4
    regions = features.regions[None]
    with torch.no_grad():
        scene = network.encoder(regions, features.pooled[None], model.garment(regions))
    drafts = beam_search(network.decoder, network.vocabulary, scene, lambda _: True, lambda _: False, 3)
    assert 0 < len(drafts[0].tokens) == len(drafts[0].attention) <= MAX_TOKENS


def test_a_caption_cannot_repeat_or_contradict_itself():
    assert rules.may_follow(("sleeveless", "dress"), {})
    assert not rules.may_follow(("lace", "dress", "in", "lace"), {})
    assert not rules.may_follow(("dress", "with", "long", "sleeves"), {"sleeves": "none"})
    assert not rules.may_follow(("with", "a", "round", "neckline"), dict(rules.claims(("stand-up", "collar"))))
    assert not rules.may_follow(("with", "a", "boat"), {"neckline": "off"})
    assert not rules.may_end(("dress", "with"))
    assert not rules.may_end(("sleeves", "with", "a", "tab", ",", "button"))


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
    cut = cut_out(load_photo(photo("green-polka-dot-dress")).image)
    for seed in range(3):
        scene, mask = worn(*cut, np.random.default_rng(seed))
        sentence = stylist.caption(scene).style_caption
        near = np.asarray(mask.filter(ImageFilter.MaxFilter(15)).resize(sentence.heatmaps.shape[:0:-1])) / 255
        assert "green" in sentence.words
        assert (sentence.heatmaps * near).sum(axis=(1, 2)).mean() > 0.9


def test_captions_and_outfits_share_one_encoder(stylist):
    assert stylist.caption_backbone.siglip is stylist.backbone.siglip
    assert stylist.caption_backbone.photo_key != stylist.backbone.photo_key


def test_the_rule_for_seasons():
    assert season_of({"sleeves": "long", "fabric": "knit"}) == "winter"
    assert season_of({"sleeves": "sleeveless", "colour": "yellow"}) == "summer"
    assert season_of({"sleeves": "sleeveless", "colour": "black"}) == "none"
