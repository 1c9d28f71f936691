from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from fashion_demo.backbone.cache import FeatureCache
from fashion_demo.backbone.framing import Frame, find_garment
from fashion_demo.backbone.siglip import Siglip
from fashion_demo.backbone.words import load_lexicon, split_words
from fashion_demo.photos import load_photo
from tests.running import photo


def test_the_towers_give_the_vectors_that_transformers_gives(stylist):
    siglip = Siglip(stylist.backbone.config)
    siglip.device, siglip.dtype = torch.device("cpu"), torch.float32
    image, text = load_photo(photo("red-satin-gown")).image.resize((224, 224)), "a red satin gown"
    reference = transformers.SiglipModel.from_pretrained(siglip.folder)
    pixels = torch.tensor(np.array(image)).permute(2, 0, 1)[None] / 127.5 - 1
    tokens = torch.tensor([siglip._tokenizer.encode(text).ids])
    with torch.no_grad():
        seen, read = reference.vision_model(pixels), reference.text_model(tokens).pooler_output
    regions, pooled = siglip.photos([image])
    assert torch.allclose(regions.float(), seen.last_hidden_state, atol=0.02, rtol=0.01)
    assert torch.allclose(pooled.float(), seen.pooler_output, atol=0.01, rtol=0.01)
    assert torch.allclose(siglip.texts([text]).float(), read / read.norm(), atol=1e-3)


def test_the_shipped_word_vectors_are_the_encoders_own(stylist):
    shipped = load_lexicon(stylist.backbone.config)["oatmeal"]
    assert float(stylist.backbone.encode_words(["oatmeal"])[0].float() @ shipped.float()) > 0.995


def test_words_are_split_once_each_and_in_lower_case():
    assert split_words("The OFF-WHITE cardi, 100% off-white!") == ("off-white", "cardi")


def test_cached_features_do_not_outlive_a_change_of_encoder(stylist):
    config = stylist.backbone.config
    changes = [{}, {"name": "other"}, {"revision": "0"}, {"grid": 8}, {"crop": False}, {"preprocessing": 2}]
    assert len({replace(config, **change).photo_key for change in changes}) == len(changes)
    assert str(stylist.backbone.siglip.dtype) in stylist.backbone.photo_key


def test_a_damaged_cache_entry_is_a_miss(tmp_path):
    cache = FeatureCache(tmp_path)
    cache.put("key", {"x": torch.ones(100)})
    assert cache.get("key")["x"].sum() == 100
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-4] + bytes(4))
    assert cache.get("key") is None


def test_the_cache_is_bounded(tmp_path):
    cache = FeatureCache(tmp_path, max_bytes=10_000)
    for number in range(201):
        cache.put(str(number), {"x": torch.ones(100)})
    assert 0 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000


def test_a_map_lands_where_the_piece_lies_in_the_whole_photo(stylist, wardrobe):
    scene = Image.new("RGB", (700, 400), "white")
    scene.paste(load_photo(photo("navy-blazer")).image.resize((210, 280)), (470, 100))
    assert find_garment(scene).left > 0.55
    regions = stylist.explain(stylist.item(scene), [wardrobe["blue-straight-jeans"]]).regions
    assert regions.shape[1] / regions.shape[0] == pytest.approx(7 / 4, rel=0.02)
    assert regions[:, round(0.66 * regions.shape[1]) :].sum() > 0.95
    assert find_garment(Image.new("RGB", (99, 99), "white")) == Frame()
