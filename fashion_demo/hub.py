"""Model files from a folder or from the Hugging Face Hub."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from fashion_demo.errors import FashionDemoError, ModelError

_CAUSES = {
    401: "the Hub refused the token, or there is no such repo",
    403: "the token may not do this",
    404: "there is no such repo, revision or file",
    429: "the Hub's rate limit was reached; wait a few minutes",
}
_ADVICE = "Check the name, the connection to the Hub, and HF_TOKEN"


@contextmanager
def explained(kind: type[FashionDemoError], what: str, advice: str = _ADVICE) -> Iterator[None]:
    """Turn whatever talking to the Hub raises into one line that says what to do."""
    try:
        yield
    except FashionDemoError:
        raise
    except Exception as error:  # the Hub client lets its HTTP library's errors through
        status = getattr(
            getattr(error, "response", None) or getattr(error.__cause__, "response", None), "status_code", 0
        )
        said = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        cause = _CAUSES.get(status, "the Hub is down" if status >= 500 else said)
        raise kind(f"{what}: {cause}. {advice}.") from error


def fetch(source: str | os.PathLike[str], files: Sequence[str], revision: str | None = None) -> Path:
    """The folder that holds `files`, downloading them with a progress bar if `source` is a Hub repo id."""
    folder = Path(source).expanduser()
    if folder.exists() or not isinstance(source, str) or folder.is_absolute() or source.startswith("."):
        if missing := [name for name in files if not (folder / name).is_file()]:
            raise ModelError(f"{source} is not a model folder: {missing[0]} is missing.")
        return folder
    advice = f"{_ADVICE} if the repo is private; or copy HF_HOME from a machine that has the model"
    with explained(ModelError, f"{source} is not a folder here and could not be downloaded", advice):
        for name in files:
            # A pinned revision never changes, so it needs no network once it is here.
            known = revision and try_to_load_from_cache(source, name, revision=revision)
            folder = Path(known if isinstance(known, str) else hf_hub_download(source, name, revision=revision)).parent
            revision = folder.name  # the commit, so that all files are of one
    return folder
