import csv
import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from fashion_demo.cli import main
from tests.running import ROOT, command, photo
from tests.scenes import flat_lay

OUTFIT = [photo(name) for name in ("navy-breton-top", "blue-straight-jeans", "tan-ankle-boots")]


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code or 0, *capsys.readouterr()


def test_score_prints_what_the_api_gives(stylist):
    printed = json.loads(command("score", "--json", *OUTFIT).stdout)
    assert printed["score"] == pytest.approx(stylist.score(map(stylist.item, OUTFIT)).score)
    assert [item["type"] for item in printed["items"]] == ["tops", "bottoms", "shoes"]


def test_fitb_prints_what_the_api_gives(capsys, stylist):
    shoes = [photo("red-court-shoes"), photo("white-leather-trainers")]
    _, out, _ = run(capsys, "fitb", "--json", *OUTFIT[:2], "-c", shoes[0], "-c", shoes[1])
    assert json.loads(out)["best"] == stylist.fill_blank(map(stylist.item, OUTFIT[:2]), map(stylist.item, shoes)).best


def test_pieces_splits_a_photo_writes_its_cut_outs_and_scores_them(capsys, tmp_path, stylist):
    flat_lay("black-roll-neck", "blue-straight-jeans")[0].save(path := tmp_path / "bed.png")
    printed = json.loads(run(capsys, "pieces", path, "--out", tmp_path / "cut", "--json")[1])
    assert printed["score"] == pytest.approx(stylist.score(stylist.pieces(path)).score)
    assert sorted(file.name.split()[-1] for file in (tmp_path / "cut").iterdir()) == ["bottoms.png", "tops.png"]


def test_a_folder_is_captioned_and_its_bad_files_are_named(capsys, tmp_path, stylist):
    for name in ("navy-lace-dress", "red-court-shoes"):
        shutil.copy(photo(name), tmp_path)
    status, _, err = run(capsys, "caption", tmp_path, "--csv", tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert row["style_caption"] == stylist.caption(photo("navy-lace-dress")).style_caption.text
    assert status == 1 and "red-court-shoes.webp seems to show" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", OUTFIT[0]], "at least 2 pieces"),
        (["score", OUTFIT[0], "gone.jpg"], "gone.jpg was not found"),
        (["score", *OUTFIT[:2], "--type", "sofa", "--type", ""], "“sofa” is not a type"),
        (["score", *OUTFIT, "--fusion-model", "./nowhere"], "not a model folder"),
        (["caption", "gone.jpg", "--csv", ROOT / "README.md" / "out.csv"], "out.csv cannot be written"),
        (["serve", "--port", "many"], "--port"),
        (["serve", "--admins", "ada"], "needs a login"),
        (["train", ROOT / "docs", "--out", ROOT / "docs"], "holds other files"),
        (["publish", "no-owner"], "owner/name"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(capsys, arguments, cause):
    status, out, err = run(capsys, *arguments)
    assert status != 0 and out == ""
    assert cause in err and err.count("\n") == 1


def imported_by(code):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    return set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT).stdout.split())


@pytest.mark.parametrize("argument", ["--help", "feedback"])
def test_help_and_feedback_import_neither_torch_nor_gradio(argument):
    modules = imported_by(f"from fashion_demo.cli import main; main([{argument!r}])")
    assert "typer" in modules and not modules & {"torch", "gradio"}


def test_the_app_imports_no_training_code():
    modules = imported_by("import fashion_demo.ui.page, fashion_demo.ui.server.routes")
    assert "gradio" in modules and not modules & {"fashion_demo.training", "transformers"}


def test_the_repository_is_a_space_whose_requirements_are_the_projects():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"] == needed
    space = SpaceCard.load(ROOT / "README.md").data
    (gradio,) = (need for need in map(Requirement, needed) if need.name == "gradio")
    assert (space.sdk, space.python_version) == ("gradio", (ROOT / ".python-version").read_text().strip())
    assert space.sdk_version in gradio.specifier and (ROOT / space.app_file).exists()
