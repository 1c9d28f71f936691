import json
import shutil

import pytest
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file

from fashion_demo import ModelError, Stylist
from fashion_demo.paths import CHECKPOINTS


@pytest.mark.parametrize("folder", sorted(CHECKPOINTS.iterdir()), ids=lambda folder: folder.name)
def test_each_checkpoint_is_a_small_hub_repo_with_measured_results(folder):
    assert {path.name for path in folder.iterdir()} == {"config.json", "model.safetensors", "README.md"}
    assert (folder / "model.safetensors").stat().st_size < 10e6
    card, config = ModelCard.load(folder / "README.md"), json.loads((folder / "config.json").read_bytes())
    assert card.data.license and card.data.base_model == config["backbone"]["name"]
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
    "its format is 2": lambda folder: _change_config(folder, lambda config: config.update(format=2)),
    "another backbone": lambda folder: _change_config(folder, lambda config: config["backbone"].update(grid=8)),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_checkpoint_is_an_error_and_never_random_weights(tmp_path, cause):
    DAMAGE[cause](folder := shutil.copytree(CHECKPOINTS / "outfits", tmp_path / "model"))
    with pytest.raises(ModelError, match=cause):
        Stylist.load(folder)


def test_a_checkpoint_of_the_other_kind_is_refused():
    with pytest.raises(ModelError, match="of the kind “caption”"):
        Stylist.load(fusion_model=CHECKPOINTS / "captions")
