"""Training through the command line, on catalogues made of the starter wardrobe."""

import json
import random
import shutil
import subprocess
import sys
import time

import pytest
import torch

from fashion_demo import Stylist
from fashion_demo.catalog import read_catalog
from fashion_demo.outfits.fusion import FusionConfig, Pieces
from fashion_demo.outfits.model import PAPER_FUSIONS
from fashion_demo.outfits.spaces import FullSpaces
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.photos import load_photo
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import cast_vote
from fashion_demo.tables import spreadsheet
from fashion_demo.training.outfit_data import read_splits
from fashion_demo.training.outfit_losses import TripletBatch, TripletLoss
from tests.running import ROOT, command, free_port, photo

STARTER = read_catalog(STARTER_WARDROBE)


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    """Sixty outfits without splits or questions, of six slightly different copies of each piece."""
    folder, rng = tmp_path_factory.mktemp("catalogue"), random.Random(0)
    rows = []
    for piece in list(STARTER.pieces.values())[5:19]:  # seven tops and seven bottoms
        for copy in range(6):
            load_photo(piece.image).image.resize((60 + copy, 80)).save(folder / f"{piece.id}{copy}.png")
            rows.append((f"{piece.id}{copy}", f"{piece.id}{copy}.png", piece.type, piece.description))
    (folder / "items.csv").write_bytes(spreadsheet(("id", "image", "type", "description"), rows))
    by_type = [[row[0] for row in rows if row[2] == type_] for type_ in ("tops", "bottoms")]
    worn = [(n, rng.choice([id_ for id_ in ids if id_.endswith(str(n % 6))])) for n in range(60) for ids in by_type]
    (folder / "outfits.csv").write_bytes(spreadsheet(("outfit", "item"), worn))
    return folder


def test_splits_and_questions_are_made_and_share_no_piece(catalogue):
    splits = read_splits(catalogue)
    ids = [piece.id for split in splits.values() for piece in split.pieces]
    assert len(ids) == len(set(ids))
    for split in splits.values():
        assert split.has_questions
        for blank in split.blanks:
            assert blank.answer in blank.candidates and len(set(blank.candidates)) == 4
            assert len({split.pieces[index].type for index in blank.candidates}) == 1


def test_training_resumes_after_a_kill_and_writes_a_measured_checkpoint(catalogue, tmp_path, home, stylist):
    backbone = f"{stylist.backbone.config.name}@{stylist.backbone.config.revision}"  # named, so from scratch
    arguments = ["train", catalogue, "--out", tmp_path / "model", "--backbone", backbone, "--epochs", 12, "--json"]
    with subprocess.Popen([sys.executable, "-m", "fashion_demo", *map(str, arguments)], cwd=ROOT) as first:
        while first.poll() is None and not list(home.glob("runs/*/guided*.pt")):
            time.sleep(0.02)
        first.kill()
    second = command(*arguments)
    assert "resuming after epoch" in second.stderr
    trained = Stylist.load(tmp_path / "model").outfit_model
    assert trained.record.results == json.loads(second.stdout) and trained.revision != stylist.outfit_model.revision
    assert "model-index" in (tmp_path / "model" / "README.md").read_text()


def test_two_processes_train_one_model(catalogue, tmp_path):
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node",
        "2",
        "--master-addr",
        "127.0.0.1",
        "--master-port",
        free_port(),
    ]
    train = ["-m", "fashion_demo", "train", catalogue, "--out", tmp_path / "model", "--epochs", 2]
    result = subprocess.run(
        [sys.executable, *map(str, launch + train)], cwd=ROOT, capture_output=True, text=True, timeout=400
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Saved to") == 1
    assert "auc" in Stylist.load(tmp_path / "model").outfit_model.record.results[catalogue.name]


@pytest.mark.parametrize("name", PAPER_FUSIONS)
def test_each_paper_fusion_learns_from_the_four_losses(name):
    torch.manual_seed(0)
    fusion = PAPER_FUSIONS[name](FusionConfig(name, 8, 8, 16))
    loss = TripletLoss(fusion, FullSpaces(2, fusion.size, 8))
    pieces = Pieces(
        torch.randn(6, 4, 8), torch.zeros(6, 8), torch.zeros(6, 4), torch.randn(6, 3, 8), torch.ones(6, 3) > 0
    )
    batch = TripletBatch(pieces, torch.tensor([0, 0, 0, 1, 1, 1]), torch.tensor([[0, 1, 2], [3, 4, 5], [4, 5, 3]]))
    optimizer, before = torch.optim.Adam(loss.parameters(), 1e-2), loss(batch).item()
    for _ in range(40):
        optimizer.zero_grad()
        loss(batch).backward()
        optimizer.step()
    assert loss(batch).item() < before / 10


def test_feedback_exports_a_training_set_that_train_accepts(tmp_path, wardrobe, stylist):
    def kept(name):
        item = wardrobe[name]
        return StoredItem(name, item.photo.digest, name, item.type, item.description)

    def vote(task, names, output, agree, **texts):
        case = Case(task, list(map(kept, names)), [], "guided", "r1")
        cast_vote(store, "ada", case, output, lambda piece: load_photo(photo(piece.id)), agree, **texts)

    store = Store(url := f"sqlite:///{tmp_path}/store.sqlite")
    for outfit in STARTER.outfits[:3]:
        vote("score", outfit.pieces, {"score": 80}, True)
    for name in ("navy-lace-dress", "red-satin-gown", "grey-knit-dress", "little-black-dress"):
        vote("caption", [name], {"style_caption": "Wrong."}, False, correction="a dress for a garden party")
    assert command("feedback", "--training-set", tmp_path / "set", "--database-url", url).returncode == 0
    for kind in ("outfits", "captions"):
        result = command(
            "train", tmp_path / "set" / kind, "--out", tmp_path / kind, "--epochs", 40 if kind == "captions" else 2
        )
        assert result.returncode == 0, result.stderr
    retrained = Stylist.load(tmp_path / "outfits", tmp_path / "captions")
    assert retrained.outfit_model.revision != stylist.outfit_model.revision
    assert retrained.caption(photo("navy-lace-dress")).style_caption.text == "A dress for a garden party."


@pytest.fixture
def dresses(tmp_path):
    """The arguments that train both stages on four drawings."""
    names = ("navy-lace-dress", "red-satin-gown", "grey-knit-dress", "little-black-dress")
    tables = {"styles": {"occasion": "cocktail", "style": "edgy"}, "attributes": {"caption": "Short dress in lace."}}
    for folder, cells in tables.items():
        (tmp_path / folder).mkdir()
        rows = [(shutil.copy(photo(name), tmp_path / folder), *cells.values()) for name in names]
        (tmp_path / folder / "dresses.csv").write_bytes(spreadsheet(("image", *cells), rows))
    return "train", tmp_path / "styles", "--attributes", tmp_path / "attributes", "--out", tmp_path / "captions"


def test_both_caption_stages_train(dresses, tmp_path):
    result = command(*dresses, "--epochs", 30)
    assert result.returncode == 0, result.stderr
    caption = Stylist.load(caption_model=tmp_path / "captions").caption(photo("navy-lace-dress"))
    assert (caption.style, caption.attribute_caption.text) == ("edgy", "Short dress in lace.")


def test_the_paper_presets_train(catalogue, dresses, tmp_path):
    small = ["--preset", "paper", "--backbone", "timm/resnet18.a1_in1k", "--epochs", 1, "--json"]
    outfits = command("train", catalogue, "--out", tmp_path / "outfits", *small)
    assert set(json.loads(outfits.stdout)[catalogue.name]) == {"auc", "fitb"}, outfits.stderr
    captions = command(*dresses, *small)
    assert "transfer_accuracy" in json.loads(captions.stdout)["styles"], captions.stderr
