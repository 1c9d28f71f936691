"""Polyvore68K and Polyvore21K, as they are distributed, to a catalogue that points at their photos."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fashion_demo.errors import InputError
from fashion_demo.tables import spreadsheet
from fashion_demo.taxonomy import parse_type
from fashion_demo.training.outfits.polyvore_types import merged_type

_SPLITS = ("train", "valid", "test")
_METADATA = "polyvore_item_metadata.json"


@dataclass
class Imported:
    items: dict[str, tuple[Path, str | None, str | None, str]] = field(default_factory=dict)  # type, category, text
    outfits: list[tuple[str, str, str]] = field(default_factory=list)  # outfit, item, split
    questions: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by file name
    named: dict[str, str] = field(default_factory=dict)  # the item that a question's "<set>_<index>" means

    def summary(self) -> dict[str, int]:
        counts = {f"{s} outfits": len({outfit for outfit, _, own in self.outfits if own == s}) for s in _SPLITS}
        missing = sum(not image.is_file() for image, *_ in self.items.values())
        questions = {name: len(lines) for name, lines in self.questions.items()}
        return {"items": len(self.items), "items without a photo": missing, **counts, **questions}


def import_polyvore(source: Path, out: Path, version: str = "disjoint") -> dict[str, int]:
    """Write the catalogue to `out`, and return how much of everything it has."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is not empty. Give a new folder.")
    labels = source / "label" if (source / "label").is_dir() else source
    try:
        if any(labels.glob("*_no_dup.json")):
            found = _read_21k(source, labels)
        elif any((source / version / f"{split}.json").exists() for split in _SPLITS):
            found = _read_68k(source, source / version)
        else:
            raise InputError(f"{source} has neither Polyvore68K's {version}/*.json nor Polyvore21K's *_no_dup.json.")
    except (KeyError, TypeError, IndexError) as error:
        raise InputError(f"The files in {source} are not laid out as Polyvore's are: {error!r}.") from None
    out.mkdir(parents=True, exist_ok=True)
    rows = ((id_, os.path.relpath(image, out.resolve()), *rest) for id_, (image, *rest) in found.items.items())
    (out / "items.csv").write_bytes(spreadsheet(("id", "image", "type", "category", "description"), rows))
    (out / "outfits.csv").write_bytes(spreadsheet(("outfit", "item", "split"), found.outfits))
    for name, lines in found.questions.items():
        if lines:
            (out / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return found.summary()


def _read_68k(source: Path, version: Path) -> Imported:
    found, metadata = Imported(), _json(source / _METADATA) if (source / _METADATA).exists() else {}
    for split, outfit in _outfits(version, "{}.json"):
        for member in outfit["items"]:
            id_, about = member["item_id"], metadata.get(member["item_id"], {})
            type_ = parse_type(about["semantic_category"]) if about else None
            text = about.get("title") or about.get("url_name") or about.get("description") or ""
            found.items[id_] = (source / "images").resolve() / f"{id_}.jpg", type_, None, text
            found.outfits.append((f"{split}-{outfit['set_id']}", id_, split))
            found.named[f"{outfit['set_id']}_{member['index']}"] = id_
    for split in _SPLITS:
        _read_questions(found, split, version / f"fill_in_blank_{split}.json", version / f"compatibility_{split}.txt")
    return found


def _read_21k(source: Path, labels: Path) -> Imported:
    table = next((path for path in (labels / "category_id.txt", source / "category_id.txt") if path.exists()), None)
    if table is None:
        raise InputError(f"{source} has no category_id.txt.")
    categories = dict(re.findall(r"(?m)^(\d+) (.+?)\s*$", table.read_text(encoding="utf-8")))
    found, images = Imported(), (source / "images").resolve()
    for split, outfit in _outfits(labels, "{}_no_dup.json"):
        types = [merged_type(categories.get(str(member["categoryid"]), "")) for member in outfit["items"]]
        worn = [(member, type_) for member, type_ in zip(outfit["items"], types, strict=True) if type_]
        for member, type_ in worn if len(worn) > 1 else []:
            id_ = f"{outfit['set_id']}_{member['index']}"
            found.items[id_] = images / outfit["set_id"] / f"{member['index']}.jpg", *type_, member["name"]
            found.outfits.append((f"{split}-{outfit['set_id']}", id_, split))
            found.named[id_] = id_
    blanks, verdicts = labels / "fill_in_blank_test.json", labels / "fashion_compatibility_prediction.txt"
    _read_questions(found, "test", blanks, verdicts)
    return found


def _outfits(folder: Path, pattern: str) -> Iterator[tuple[str, Any]]:
    for split in _SPLITS:
        if (path := folder / pattern.format(split)).exists():
            yield from ((split, outfit) for outfit in _json(path))


def _read_questions(found: Imported, split: str, blanks: Path, verdicts: Path) -> None:
    """Pieces that are not clothes leave their question; a blank goes whole if one is among its candidates."""

    def known(names: list[str]) -> list[str]:
        return [found.named[name] for name in names if name in found.named]

    if blanks.exists():
        lines = found.questions[f"fitb_{split}.jsonl"] = []
        for question in _json(blanks):
            items, candidates = known(question["question"]), known(question["answers"])
            if items and len(candidates) == len(question["answers"]):
                own = question["question"][0].split("_")[0]
                right = [name for name in question["answers"] if name.split("_")[0] == own]
                right.sort(key=lambda name: name != f"{own}_{question['blank_position']}")
                lines.append({"items": items, "candidates": candidates, "answer": found.named[right[0]]})
    if verdicts.exists():
        rows = [line.split() for line in verdicts.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        found.questions[f"compatibility_{split}.jsonl"] = [
            {"items": items, "label": int(label == "1")} for label, *names in rows if len(items := known(names)) > 1
        ]


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise InputError(f"{path.name} is cut off, or is not JSON.") from None
