from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo import ModelError
from fashion_demo.encoders.base import to_pixels
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.config import DINOV2, SIGLIP
from fashion_demo.encoders.factory import create_encoder, encoder_config, frozen_encoder
from fashion_demo.encoders.frames import Frame
from fashion_demo.encoders.precision import WeightFirstLinear
from fashion_demo.encoders.words import load_lexicon, split_words, written_words
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.photos import load_photo
from tests.running import photo

GOWN = to_pixels([load_photo(photo("red-satin-gown")).image.resize((224, 224))])


@torch.no_grad()
def test_siglip_gives_the_vectors_that_transformers_gives():
    frozen, text = frozen_encoder(SIGLIP), "a red satin gown"
    reference = transformers.SiglipModel.from_pretrained(frozen.folder)
    seen, (regions, pooled) = reference.vision_model(GOWN / 127.5 - 1), create_encoder(SIGLIP)(GOWN)
    assert torch.allclose(regions[..., -768:], seen.last_hidden_state, atol=1e-3)
    assert torch.allclose(pooled, seen.pooler_output, atol=1e-3)
    tokens = transformers.AutoTokenizer.from_pretrained(SIGLIP.name)(
        text, padding="max_length", max_length=64
    ).input_ids
    read = reference.text_model(torch.tensor([tokens])).pooler_output
    assert float(torch.cosine_similarity(frozen.texts([text]).float(), read)) > 0.999
    assert float(torch.cosine_similarity(frozen.photos(GOWN).pooled.float(), pooled)) > 0.999


def test_siglips_registers_keep_a_small_grid_nearer_to_the_full_one():
    frozen = frozen_encoder(SIGLIP)
    small = torch.nn.functional.interpolate(GOWN.float(), (128, 128), mode="bicubic", antialias=True)
    kept, smeared = frozen.photos(small, registers=True), frozen.photos(small)
    assert kept.regions.shape == smeared.regions.shape == (1, 8**2, SIGLIP.region_channels)
    near, far = (
        torch.cosine_similarity(own.pooled.float(), frozen.photos(GOWN).pooled.float()) for own in (kept, smeared)
    )
    assert near > far + 0.05


@pytest.mark.parametrize("config", [SIGLIP, DINOV2], ids=lambda config: config.architecture)
def test_the_factory_describes_the_bundled_encoders(config):
    assert encoder_config(f"{config.name}@{config.revision}") == config


@pytest.mark.parametrize(("name", "regions"), [(DINOV2.name, (16**2, 1152)), ("timm/resnet18.a1_in1k", (7**2, 512))])
def test_an_encoder_gives_regions_and_a_pooled_vector_and_can_be_tuned(name, regions):
    config = encoder_config(name)
    encoded = (encoder := create_encoder(config))(GOWN)
    assert encoded.regions.shape[1:] == regions == ((224 // config.patch) ** 2, config.region_channels)
    assert encoded.pooled.shape == (1, config.channels)
    encoded.regions.square().sum().backward()
    assert any(weight.grad is not None and weight.grad.any() for weight in encoder.parameters())


def test_the_factory_takes_a_folder_and_refuses_what_is_no_encoder():
    folder = str(frozen_encoder(DINOV2).folder)
    assert encoder_config(folder) == replace(DINOV2, name=folder, revision=None)
    with pytest.raises(ModelError, match="not a SigLIP"):
        encoder_config(str(CHECKPOINTS / "outfits"))
    with pytest.raises(ModelError, match="cannot read words"):
        frozen_encoder(DINOV2).texts(["a gown"])


@pytest.mark.parametrize("tokens", [2, 200])
def test_putting_the_weights_first_changes_no_product(tokens):
    linear, x = torch.nn.Linear(24, 5), torch.randn(2, tokens, 24)
    assert torch.allclose(WeightFirstLinear(linear)(x), linear(x), atol=1e-6)


def test_the_shipped_word_vectors_are_the_encoders_own(stylist):
    shipped = load_lexicon(SIGLIP)["oatmeal"]
    assert float(stylist.item_encoder.extractor.encode_words(["oatmeal"])[0].float() @ shipped.float()) > 0.995


def test_words_are_split_once_each_unless_the_sentence_is_wanted():
    assert split_words("The OFF-WHITE cardi, 100% off-white!") == ("off-white", "cardi")
    assert written_words("The OFF-WHITE cardi, 100% off-white!") == ("the", "off-white", "cardi", "off-white")


def test_cached_features_do_not_outlive_a_change_of_encoder(stylist):
    changes = [
        {},
        {"registers": False},
        {"name": "other"},
        {"revision": "0"},
        {"grid": 8},
        {"layers": (12,)},
        {"margin": 0.1},
        {"std": (1,)},
    ]
    assert len({replace(SIGLIP, **change).key for change in changes}) == len(changes)
    assert str(stylist.item_encoder.extractor.encoder.dtype) in stylist.item_encoder.extractor.key


def test_a_damaged_cache_entry_is_a_miss(tmp_path):
    cache = FeatureCache(tmp_path, 1e6)
    cache.put("photo", "key", {"x": torch.ones(100)})
    assert cache.get("photo", "key")["x"].sum() == 100
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-4] + bytes(4))
    assert cache.get("photo", "key") is None


def test_the_cache_is_bounded(tmp_path):
    cache = FeatureCache(tmp_path, max_bytes=10_000)
    for number in range(201):
        cache.put("photo", str(number), {"x": torch.ones(100)})
    assert 0 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000


def test_forgetting_a_photo_leaves_nothing_of_it(stylist):
    dress = load_photo(load_photo(photo("navy-lace-dress")).image.resize((301, 400)))
    stylist.item(dress), stylist.caption(dress)
    folders = stylist.cache.folder, stylist.writer.extractor.cache.folder
    assert folders[0] != folders[1]  # so that captioning pushes no item out
    assert all(list(folder.glob(f"{dress.digest[:32]}*")) for folder in folders)
    stylist.forget(dress.digest)
    assert not any(list(folder.glob(f"{dress.digest[:32]}*")) for folder in folders)


@given(st.floats(-0.3, 0.5), st.floats(-0.3, 0.5), st.floats(0.05, 1), st.floats(0.05, 1))
def test_a_map_keeps_its_sum_wherever_its_frame_lies(left, top, width, height):
    spread = Frame(left, top, left + width, top + height).spread(np.full((4, 4), 1 / 16, np.float32), (20, 30))
    assert spread.sum() == pytest.approx(1, abs=1e-5) and spread.min() >= 0
