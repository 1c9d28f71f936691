"""Model files from a folder or from the Hugging Face Hub."""

import os
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from fashion_demo.errors import ModelError


def fetch(source: str | os.PathLike[str], files: Sequence[str], revision: str | None = None) -> Path:
    """The folder that holds `files`, downloading them with a progress bar if `source` is a Hub repo id."""
    folder = Path(source).expanduser()
    if folder.exists() or not isinstance(source, str) or folder.is_absolute() or source.startswith("."):
        if missing := [name for name in files if not (folder / name).is_file()]:
            raise ModelError(f"{source} is not a model folder: {missing[0]} is missing.")
        return folder
    try:
        for name in files:
            # A pinned revision never changes, so it needs no network once it is here.
            known = revision and try_to_load_from_cache(source, name, revision=revision)
            folder = Path(known if isinstance(known, str) else hf_hub_download(source, name, revision=revision)).parent
    except Exception as error:  # the Hub client lets its HTTP library's errors through
        cause = str(error).strip().splitlines()[0].rstrip(".") if str(error).strip() else type(error).__name__
        raise ModelError(
            f"{source} is not a folder here and could not be downloaded from the Hugging Face Hub ({cause}). "
            "Check the name and the connection to huggingface.co, set HF_TOKEN for a private repo, or copy "
            "the Hugging Face cache (HF_HOME) from a machine that has the model."
        ) from error
    return folder
