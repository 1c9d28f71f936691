import json
import shutil

import pytest
import torch
import transformers
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file

from fashion_demo import InputError, ModelError, Stylist
from fashion_demo.encoders import migration
from fashion_demo.encoders.factory import tunable_encoder
from fashion_demo.paths import CHECKPOINTS
from tests.pinned import OUTFIT, SHOES
from tests.running import ROOT, photo

FORMAT_1 = ROOT / "tests" / "fixtures" / "format-1"  # the models of release 0.1.0


@pytest.mark.parametrize(
    "folder", sorted(set(CHECKPOINTS.iterdir()) - {CHECKPOINTS / "briefs"}), ids=lambda folder: folder.name
)
def test_each_checkpoint_is_a_small_hub_repo_with_measured_results(folder):
    assert {path.name for path in folder.iterdir()} == {"config.json", "model.safetensors", "README.md"}
    assert (folder / "model.safetensors").stat().st_size < 10e6
    card, config = ModelCard.load(folder / "README.md"), json.loads((folder / "config.json").read_bytes())
    assert card.data.license and card.data.base_model == config["encoder"]["name"]
    recorded = [round(value, 4) for figures in config["record"]["results"].values() for value in figures.values()]
    assert [result.metric_value for result in card.data.eval_results] == recorded != []


def _change_config(folder, change):
    config = json.loads((folder / "config.json").read_bytes())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def _drop_a_weight(folder):
    weights = {name: value.clone() for name, value in load_file(folder / "model.safetensors").items()}
    weights.popitem()
    save_file(weights, folder / "model.safetensors")


DAMAGE = {
    "model.safetensors is missing": lambda folder: (folder / "model.safetensors").unlink(),
    "cut off or damaged": lambda folder: (folder / "model.safetensors").write_bytes(b"version https://git-lfs"),
    "not valid JSON": lambda folder: (folder / "config.json").write_text("{"),
    "not those that config.json describes": _drop_a_weight,
    "its format is 3": lambda folder: _change_config(folder, lambda config: config.update(format=3)),
    "another encoder": lambda folder: _change_config(folder, lambda config: config["encoder"].update(grid=8)),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_checkpoint_is_an_error_and_never_random_weights(tmp_path, cause):
    DAMAGE[cause](folder := shutil.copytree(CHECKPOINTS / "outfits", tmp_path / "model"))
    with pytest.raises(ModelError, match=cause):
        Stylist.load(folder)


def test_a_checkpoint_of_the_other_kind_is_refused():
    with pytest.raises(ModelError, match="of the kind “caption”"):
        Stylist.load(fusion_model=CHECKPOINTS / "captions")


def test_an_outfit_checkpoint_of_format_1_keeps_its_match(stylist, tmp_path):
    old = stylist.using(FORMAT_1 / "outfits")
    assert old.shares_items(stylist) and old.outfit_model.record.results["mango"]["auc"] == pytest.approx(
        0.8189, abs=1e-4
    )
    stored, weights = load_file(FORMAT_1 / "outfits" / "model.safetensors"), old.outfit_model.state_dict()
    match = [name for name in weights if not name.startswith("sense.")]
    assert match and all(torch.equal(weights[name], stored[name].to(weights[name].dtype)) for name in match)

    outfit = [stylist.item(photo(name), description=description) for name, description in OUTFIT.items()]
    fits = [old.score([*outfit[:2], stylist.item(photo(name))]).compatibility for name in SHOES]
    assert fits[0] == min(fits)  # as in that release, the red court shoes match least
    assert dict(old.explain(outfit[0], outfit[1:]).words) == pytest.approx(
        {"navy": 0.919, "striped": 0.057, "top": 0.024}, abs=0.01
    )
    old.outfit_model.save(tmp_path)
    assert stylist.using(tmp_path).score(outfit).score == pytest.approx(old.score(outfit).score, abs=0.01)


def test_a_caption_checkpoint_of_format_1_still_writes_its_own_captions():
    old = Stylist.load(caption_model=FORMAT_1 / "captions")
    caption = old.caption(photo("navy-lace-dress"), baseline=True)
    assert {"sleeveless", "navy", "dress"} <= set(
        caption.style_caption.words
    ) and caption.style_caption.text.startswith("This ")
    assert sum(caption.looks.values()) == pytest.approx(1, abs=1e-4) and "dress" in caption.baseline_caption.words
    assert old.caption(photo("red-satin-gown")).occasion == "formal"
    with pytest.raises(InputError, match="cannot be asked for a look"):
        old.caption(photo("navy-lace-dress"), look="party")


@pytest.mark.parametrize(
    ("depths", "layer_type", "name"), [([2, 2, 2], "basic", "resnet18"), ([3, 4, 6, 3], "bottleneck", "resnet50")]
)
@torch.no_grad()
def test_a_resnet_of_format_1_gives_the_same_regions(depths, layer_type, name):
    sizes = [(64 if layer_type == "basic" else 256) * 2**stage for stage in range(len(depths))]
    old = transformers.ResNetModel(
        transformers.ResNetConfig(depths=depths, hidden_sizes=sizes, layer_type=layer_type)
    ).eval()
    config = migration.resnet_config(weights := old.state_dict(prefix="resnet."), "resnet.", "ours", 7)
    (encoder := tunable_encoder(config).eval()).load_state_dict(
        migration.with_torchvision_names(weights, "resnet.", "")
    )
    pixels = torch.randn(1, 3, 64, 64)
    assert config.architecture == name
    assert torch.allclose(
        encoder.encode(pixels).regions, old(pixels).last_hidden_state.flatten(2).mT, atol=1e-3, rtol=1e-3
    )
