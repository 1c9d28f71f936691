"""The checkpoints as Hub model repos, and a Space that loads them by id and revision."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceCard
from huggingface_hub.utils import HFValidationError, validate_repo_id

from fashion_demo import hub
from fashion_demo.captions.model import CaptionModel
from fashion_demo.checkpoints import CONFIG, WEIGHTS
from fashion_demo.errors import InputError, ModelError
from fashion_demo.outfits.model import PAPER_FUSIONS, OutfitModel
from fashion_demo.paths import ASSETS, CHECKPOINTS, PACKAGE, SHIPPED, STARTER_WARDROBE

_CODE = (".py", ".html", ".css", ".js", ".md", ".svg")
_SPACE_TEXT = "# Fashion Demo\n\nBuild and score outfits, fill in their blanks, and caption dresses.\n"


@dataclass(frozen=True)
class Repo:
    id: str
    type: str
    files: dict[str, Path | bytes]
    setting: str | None = None  # the Space's variable that names this model


def plan(space: str, fusion_model: Path | None, caption_model: Path | None, sign_in: bool) -> list[Repo]:
    """Every repo and file, the Space last. Files are chosen by name, so nothing private can slip in."""
    try:
        validate_repo_id(space)
    except HFValidationError:
        space = ""
    if "/" not in space:
        raise InputError("Name the Space as owner/name, such as my-team/fashion-demo.")
    outfits, captions = fusion_model or CHECKPOINTS / "outfits", caption_model or CHECKPOINTS / "captions"
    OutfitModel.load(outfits)
    CaptionModel.load(captions)
    models = [("outfits", outfits, "FUSION_MODEL"), ("captions", captions, "CAPTION_MODEL")]
    models += [(f"outfits-{name}", CHECKPOINTS / f"outfits-{name}", "COMPARE") for name in PAPER_FUSIONS]
    repos = [
        Repo(f"{space}-{name}", "model", _model_files(folder), f"FASHION_DEMO_{setting}")
        for name, folder, setting in models
    ]
    return [*repos, Repo(space, "space", _space_files(sign_in))]


def publish(repos: list[Repo], public: bool = False, space_token: str | None = None) -> None:
    api, (*models, space) = HfApi(), repos
    with hub.explained(ModelError, "Publishing stopped, and can safely be run again"):
        for repo in repos:
            sdk = "gradio" if repo is space else None
            api.create_repo(repo.id, repo_type=repo.type, private=not public, space_sdk=sdk, exist_ok=True)
            if not public and not api.repo_info(repo.id, repo_type=repo.type).private:
                raise InputError(f"{repo.id} already exists and is public. Make it private, or pass --public.")
        settings: dict[str, list[str]] = {}
        for repo in models:
            settings.setdefault(str(repo.setting), []).append(f"{repo.id}@{_upload(api, repo)}")
        for name, values in settings.items():
            api.add_space_variable(space.id, name, ",".join(values))
        if space_token:
            api.add_space_secret(space.id, "HF_TOKEN", space_token)
        _upload(api, space)


def _upload(api: HfApi, repo: Repo) -> str:
    old = [name for name in api.list_repo_files(repo.id, repo_type=repo.type) if name.startswith("fashion_demo/")]
    changes: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationDelete(name) for name in old if name not in repo.files),
        *(CommitOperationAdd(name, content) for name, content in repo.files.items()),
    ]
    return api.create_commit(repo.id, changes, commit_message="Publish Fashion Demo", repo_type=repo.type).oid


def _model_files(folder: Path) -> dict[str, Path | bytes]:
    names = (CONFIG, WEIGHTS, "README.md")
    return {name: hub.fetch(folder, names) / name for name in names}


def _space_files(sign_in: bool) -> dict[str, Path | bytes]:
    shipped = [SHIPPED / "app.py", SHIPPED / "requirements.txt", SHIPPED / "LICENSE", ASSETS / "lexicon.safetensors"]
    shipped += [path for path in STARTER_WARDROBE.iterdir() if path.suffix in (".webp", ".csv")]
    code = [
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in _CODE
        and not path.is_relative_to(CHECKPOINTS)
        and path not in (*shipped, SHIPPED / "README.md")
    ]
    card = SpaceCard.load(SHIPPED / "README.md")
    card.text, card.data["hf_oauth"] = _SPACE_TEXT, sign_in
    files: dict[str, Path | bytes] = {"README.md": str(card).encode()}
    files |= {path.relative_to(SHIPPED).as_posix(): path for path in sorted(shipped)}
    return files | {path.relative_to(PACKAGE.parent).as_posix(): path for path in sorted(code)}
