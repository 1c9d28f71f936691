"""Training through the command line, on catalogues made of the starter wardrobe."""

import itertools
import json
import random
import re
import subprocess
import sys
import time

import pytest
import torch
from PIL import Image

from fashion_demo import InputError, Stylist
from fashion_demo.catalog import read_catalog
from fashion_demo.encoders.config import SIGLIP
from fashion_demo.encoders.heads import LinearProbe
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.photos import load_photo
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import cast_vote
from fashion_demo.tables import spreadsheet
from fashion_demo.training.outfits.data import read_splits
from fashion_demo.training.probes import fit_probe
from fashion_demo.training.recipes import Recipe
from tests.running import ROOT, command, free_port, photo
from tests.scenes import flat_lay

STARTER = read_catalog(STARTER_WARDROBE)
RESNET = "timm/resnet18.a1_in1k"
DRESSES = {"navy-lace-dress": "navy", "red-satin-gown": "red", "grey-knit-dress": "grey", "little-black-dress": "black"}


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
    ids = [piece.id for split in splits.values() for piece in split.items]
    assert len(ids) == len(set(ids))
    for split in splits.values():
        assert split.has_questions
        for blank in split.blanks:
            assert blank.answer in blank.candidates and len(set(blank.candidates)) == 4
            assert len({split.items[index].type for index in blank.candidates}) == 1


def test_training_resumes_after_a_kill_and_writes_a_measured_checkpoint(catalogue, tmp_path, home, stylist):
    backbone = f"{SIGLIP.name}@{SIGLIP.revision}"  # named, so from scratch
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


def test_feedback_exports_a_training_set_that_train_accepts(tmp_path, wardrobe, stylist):
    def kept(name):
        item = wardrobe[name]
        return StoredItem(name, item.photo_digest, name, item.type, item.description)

    def vote(task, names, output, agree, **texts):
        case = Case(task, list(map(kept, names)), [], "guided", "r1")
        cast_vote(store, "ada", case, output, lambda piece: load_photo(photo(piece.id)), agree, **texts)

    store = Store(url := f"sqlite:///{tmp_path}/store.sqlite")
    for outfit in STARTER.outfits[:3]:
        vote("score", outfit.pieces, {"score": 80}, True)
    for name, colour in DRESSES.items():
        vote("caption", [name], {"style_caption": "Wrong."}, False, correction=f"A {colour} frock for a garden party.")
    assert command("feedback", "--training-set", tmp_path / "set", "--database-url", url).returncode == 0
    for kind in ("outfits", "captions"):
        result = command(
            "train", tmp_path / "set" / kind, "--out", tmp_path / kind, "--epochs", 30 if kind == "captions" else 2
        )
        assert result.returncode == 0, result.stderr
    retrained = Stylist.load(tmp_path / "outfits", tmp_path / "captions")
    assert retrained.outfit_model.revision != stylist.outfit_model.revision
    measured = retrained.caption_model.record.results["captions"]
    assert measured["chrf_after"] > measured["chrf_before"]
    assert "garden party" in retrained.caption(photo("navy-lace-dress"), look="party").style_caption.text
    unseen = retrained.caption(photo("yellow-tiered-dress"), look="summer").style_caption.words
    assert {"yellow", "summer"} <= set(unseen)  # it has not forgotten the rest


def table(folder, name, header, rows):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(spreadsheet(header, rows))
    return folder


@pytest.fixture
def dresses(tmp_path):
    """Folders of style captions and of attribute captions, for four drawings."""
    rows = [(photo(name), "A frock for a party.", "cocktail", "edgy") for name in DRESSES]
    styles = table(tmp_path / "styles", "dresses.csv", ("image", "caption", "occasion", "style"), rows)
    table(styles, "looks.csv", ("look", "keyword"), [("party", "party")])
    rows = [(photo(name), "Short dress in lace.") for name in DRESSES]
    return styles, table(tmp_path / "attributes", "dresses.csv", ("image", "caption"), rows)


def test_both_caption_stages_train(dresses, tmp_path):
    Recipe(dresses[:1], tmp_path / "model", dresses[1], epochs=30).run()
    caption = Stylist.load(caption_model=tmp_path / "model").caption(photo("navy-lace-dress"))
    assert (caption.style, caption.attribute_caption.text) == ("edgy", "Short dress in lace.")
    assert caption.style_caption.text == "A frock for a party."


def test_an_adapted_captioner_that_is_no_better_is_not_saved(stylist, tmp_path):
    rows = [(photo(name), stylist.caption(photo(name)).style_caption.text) for name in DRESSES]
    table(
        table(tmp_path / "ours", "dresses.csv", ("image", "caption"), rows),
        "looks.csv",
        ("look", "keyword"),
        [("party", "party")],
    )
    with pytest.raises(InputError, match="no nearer to your 2 held-back captions"):
        Recipe([tmp_path / "ours"], tmp_path / "model", epochs=1).run()
    assert not (tmp_path / "model").exists()


def test_a_probe_learns_to_ignore_what_noise_moves():
    labels, noise = torch.arange(40) % 2, torch.tensor([[0.0, 3.0]])
    features = torch.stack([labels, labels], dim=1) - 0.5  # either feature would tell the label
    plain, steady = LinearProbe(2, 2), LinearProbe(2, 2)
    fit_probe(plain, features, labels, lambda: 0, penalties=(0.01,))
    fit_probe(steady, features, labels, lambda: 0, penalties=(0.01,), noise=noise)
    assert not plain(features + noise).argmax(dim=1).equal(labels)
    assert steady(features + noise).argmax(dim=1).equal(labels)


def losses(log, stage):
    return [float(loss) for loss in re.findall(rf"{stage}, epoch \d+ of \d+: loss (\d+\.\d+)", log)]


def test_the_papers_outfit_preset_learns_and_is_served_with_maps(catalogue, tmp_path, stylist, capsys):
    Recipe([catalogue], tmp_path / "model", paper=True, backbone=RESNET, epochs=8).run()
    first, *_, last = losses(capsys.readouterr().err, "stacked")
    assert last < 0.8 * first
    served = stylist.using(tmp_path / "model")
    top, jeans = (
        served.item(photo("navy-breton-top"), description="a top, a striped top"),
        served.item(photo("blue-straight-jeans")),
    )
    why = served.explain(top, [jeans])
    assert [word for word, _ in why.words] == ["a", "top", "a", "striped", "top"] and len(
        top.match_features.regions
    ) == 7 * 7
    assert why.regions.sum() == pytest.approx(1, abs=1e-4) and not served.shares_items(stylist)
    assert why.evidence.sum() + why.remainder == pytest.approx(served.score([top, jeans]).compatibility, abs=1e-4)


def test_the_papers_caption_preset_learns_and_is_served_with_maps(dresses, tmp_path, capsys):
    Recipe(dresses[:1], tmp_path / "model", dresses[1], paper=True, backbone=RESNET, epochs=3, limit=1).run()
    log = capsys.readouterr().err
    assert all(losses(log, stage)[-1] < losses(log, stage)[0] for stage in ("attributes", "transfer", "baseline"))
    sentence = Stylist.load(caption_model=tmp_path / "model").caption(photo("navy-lace-dress")).style_caption
    assert sentence.words and sentence.heatmaps.sum(axis=(1, 2)) == pytest.approx(1, abs=1e-3)


def test_a_segmenter_learns_from_masks_and_is_served(tmp_path, capsys):
    (worn := tmp_path / "worn").mkdir()
    for number in range(3):
        scene, (top, jeans) = flat_lay("black-roll-neck", "blue-straight-jeans", seed=number)
        scene.save(worn / f"{number}.png")
        Image.fromarray((top + 2 * jeans).astype("uint8")).save(worn / f"{number} mask.png")
    table(
        worn,
        "photos.csv",
        ("image", "mask", "split"),
        [(f"{n}.png", f"{n} mask.png", "train" if n else "valid") for n in range(3)],
    )
    table(worn, "labels.csv", ("value", "type"), [(0, ""), (1, "tops"), (2, "jeans")])
    studio = table(tmp_path / "studio", "items.csv", ("image", "type"), [(photo(name), "dress") for name in DRESSES])
    Recipe([worn, studio], tmp_path / "model", epochs=8).run()
    first, *_, last = losses(capsys.readouterr().err, "decoder")
    assert last < 0.7 * first
    gown = Stylist.load(segmenter=tmp_path / "model").item(photo("red-satin-gown"), "dress")
    assert gown.mask.any()

    Recipe([worn, studio], tmp_path / "again", start=str(tmp_path / "model")).run()
    assert Stylist.load(segmenter=tmp_path / "again").item(photo("red-satin-gown"), "dress").digest == gown.digest


def test_sense_is_learnt_from_ratings(catalogue, tmp_path):
    """A team that cannot bear checks with leopard, and likes everything else."""
    tops, bottoms = (
        ["red-checked-shirt", "white-t-shirt", "black-roll-neck"],
        ["leopard-midi-skirt", "blue-straight-jeans"],
    )
    patterns = {"red-checked-shirt": "check", "leopard-midi-skirt": "animal"}
    rows = [
        (photo(n), STARTER.pieces[n].type, patterns.get(n, "plain"), s)
        for n in tops + bottoms
        for s in ("train", "valid")
    ]
    folder = table(tmp_path / "rated", "pieces.csv", ("image", "type", "pattern", "split"), rows)
    with (folder / "ratings.jsonl").open("w") as file:
        for top, bottom, split in itertools.product(tops, bottoms, ["valid", *["train"] * 64]):
            verdict = (
                {"rating": 1, "faults": ["pattern"], "worst": 0}
                if top in patterns and bottom in patterns
                else {"rating": 5}
            )
            print(
                json.dumps(
                    {"images": [str(photo(top)), str(photo(bottom))], "types": ["tops", "bottoms"], "split": split}
                    | verdict
                ),
                file=file,
            )
    Recipe([catalogue, folder], tmp_path / "model", epochs=20, limit=20).run()
    trained = Stylist.load(tmp_path / "model")
    bad, good = (trained.score([trained.item(photo(tops[0])), trained.item(photo(bottom))]) for bottom in bottoms)
    assert bad.score < good.score - 20 and bad.reasons[0].facet == "pattern"
