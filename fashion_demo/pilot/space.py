"""What goes to the Hub: each checkpoint as a model repo, and the Space's own files and card."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import SpaceCard
from huggingface_hub.utils import HFValidationError, validate_repo_id

from fashion_demo import hub
from fashion_demo.captions.model import CaptionModel
from fashion_demo.checkpoints import CONFIG, WEIGHTS
from fashion_demo.errors import InputError
from fashion_demo.outfits.fusions import PAPER_FUSIONS
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.paths import ASSETS, CHECKPOINTS, PACKAGE, SHIPPED, home

CARD = "README.md"

_SPACE_TEXT = "# Fashion Demo\n\nBuild and score outfits, fill in their blanks, and caption dresses.\n"
_NEVER_SHIPPED = frozenset({".pyc", ".sqlite", ".sqlite-wal", ".sqlite-shm", ".db", ".log", ".env", ".key", ".pem"})


@dataclass(frozen=True)
class Repo:
    id: str
    type: str
    files: dict[str, Path | bytes]
    setting: str | None = None  # the Space's variable that names this repo


def plan(space: str, fusion_model: Path | None, caption_model: Path | None) -> list[Repo]:
    """Every repo and file: the models, the dataset that keeps the stylists' work, and last the Space."""
    try:
        validate_repo_id(space)
    except HFValidationError:
        space = ""
    if "/" not in space:
        raise InputError("Name the Space as owner/name, such as my-team/fashion-demo.")
    settings = {"outfits": "FUSION_MODEL", "captions": "CAPTION_MODEL", "segmenter": "SEGMENTER"}
    settings |= {f"outfits-{name}": "COMPARE" for name in PAPER_FUSIONS}
    bundled = {path.parent.name: path.parent for path in CHECKPOINTS.glob(f"*/{CONFIG}")}
    folders = bundled | {name: own for name, own in (("outfits", fusion_model), ("captions", caption_model)) if own}
    OutfitModel.load(folders["outfits"])
    CaptionModel.load(folders["captions"])
    models = [
        Repo(f"{space}-{name}", "model", _model_files(folders[name]), f"FASHION_DEMO_{setting}")
        for name, setting in settings.items()
        if name in folders
    ]
    # A checkpoint of format 1 takes the parts that it lacks from the bundled outfit or caption model.
    inside = [
        folder for name, folder in sorted(bundled.items()) if name in ("outfits", "captions") or name not in settings
    ]
    data = Repo(f"{space}-data", "dataset", {}, "FASHION_DEMO_MIRROR")
    return [*models, data, Repo(space, "space", _space_files(inside))]


def space_card(sign_in: bool = False, organisation: str | list[str] | None = None) -> bytes:
    card = SpaceCard.load(SHIPPED / CARD)
    card.text, card.data["hf_oauth"] = _SPACE_TEXT, sign_in
    if sign_in and organisation:
        card.data["hf_oauth_authorized_org"] = organisation
    return str(card).encode()


def _model_files(folder: Path) -> dict[str, Path | bytes]:
    names = (CONFIG, WEIGHTS, CARD)
    return {name: hub.fetch(folder, names) / name for name in names}


def _space_files(checkpoints: list[Path]) -> dict[str, Path | bytes]:
    """The card comes first and app.py last, so that a new Space cannot start unguarded or with half of its code."""
    data = [path for folder in (ASSETS, *checkpoints) for path in _files_in(folder)]
    data += [SHIPPED / name for name in ("LICENSE", "requirements.txt", "app.py")]
    # A wheel has all that inside the package.
    code = [p for p in _files_in(PACKAGE) if p not in (*data, SHIPPED / CARD) and not p.is_relative_to(CHECKPOINTS)]
    files: dict[str, Path | bytes] = {CARD: space_card()}
    files |= {path.relative_to(PACKAGE.parent).as_posix(): path for path in code}
    return files | {path.relative_to(SHIPPED).as_posix(): path for path in data}


def _files_in(folder: Path) -> Iterator[Path]:
    """All but what is hidden, or is of a kind that holds secrets or visitors' data."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__pycache__")) or path.resolve() == home().resolve():
            continue
        if path.is_dir():
            yield from _files_in(path)
        elif path.suffix.lower() not in _NEVER_SHIPPED:
            yield path
