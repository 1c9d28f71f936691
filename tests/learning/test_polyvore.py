"""Made-up outfits in the layouts in which Polyvore is distributed."""

import json

import pytest

from fashion_demo import InputError
from fashion_demo.training.outfits.data import read_splits
from fashion_demo.training.outfits.polyvore import import_polyvore

SETS = ("11", "22", "33", "44")


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def blanks(answers):
    return [{"question": ["22_1"], "blank_position": 2, "answers": answers}]


@pytest.mark.parametrize("version", ["disjoint", "nondisjoint"])
def test_polyvore68k_keeps_the_answer_wherever_it_stands(tmp_path, version):
    source, types = tmp_path / "source", {1: "tops", 2: "shoes"}
    metadata = {
        f"0{s}{n}": {"url_name": f"piece {n}", "title": "", "semantic_category": types[n]} for s in SETS for n in types
    }
    write(source / "polyvore_item_metadata.json", metadata)
    for id_ in metadata:
        write(source / "images" / f"{id_}.jpg")
    outfits = [{"set_id": s, "items": [{"item_id": f"0{s}{n}", "index": n} for n in types]} for s in SETS]
    write(source / version / "test.json", outfits)
    write(source / version / "fill_in_blank_test.json", blanks(["11_2", "33_2", "22_2", "44_2"]))
    write(source / version / "compatibility_test.txt", "1 11_1 11_2\n0 11_1 22_2\n")
    assert import_polyvore(source, tmp_path / "out", version)["items without a photo"] == 0
    test = read_splits(tmp_path / "out")["test"]
    (blank,) = test.blanks
    assert (test.items[blank.answer].id, blank.candidates.index(blank.answer)) == ("0222", 2)
    assert [outfit.real for outfit in test.labelled] == [True, False]
    assert (test.items[0].type, test.items[0].description) == ("tops", "piece 1")


def test_polyvore21k_drops_what_is_not_worn(tmp_path):
    source = tmp_path / "source"
    write(source / "category_id.txt", "1 Blouses\n2 Sandals\n3 Lipstick\n")
    members = [{"index": n, "categoryid": n, "name": f"piece {n}"} for n in (1, 2, 3)]
    write(source / "test_no_dup.json", [{"set_id": s, "items": members} for s in SETS])
    write(source / "fill_in_blank_test.json", blanks(["22_2", "11_2", "33_2", "44_2"]))
    write(source / "fashion_compatibility_prediction.txt", "1 11_1 11_2 11_3\n0 11_1 22_2\n")
    for path in (source / "images" / s / f"{n}.jpg" for s in SETS for n in (1, 2)):
        write(path)
    assert import_polyvore(source, tmp_path / "out")["items"] == 8
    test = read_splits(tmp_path / "out")["test"]
    assert test.items[test.blanks[0].answer].id == "22_2"
    assert [len(outfit.items) for outfit in test.labelled] == [2, 2]


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="neither Polyvore68K"):
        import_polyvore(tmp_path, tmp_path / "out")
