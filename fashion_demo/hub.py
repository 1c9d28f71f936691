"""Talking to the Hugging Face Hub: fetching a model's files, committing, and saying why either failed."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import batched
from pathlib import Path

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    constants,
    hf_hub_download,
    try_to_load_from_cache,
)

from fashion_demo.errors import FashionDemoError, ModelError

# Companies' mirrors advise a timeout of decades, which overflows in the HTTP client. A day is as good.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)

_CAUSES = frozendict(
    {
        401: "the Hub refused the token, or there is no such repo",
        402: "the account's plan does not allow this",
        403: "the token may not do this",
        404: "there is no such repo, revision or file",
        429: "the Hub's rate limit was reached; wait a few minutes",
    }
)
_ADVICE = "Check the name, the connection to the Hub, and HF_TOKEN"
_COMMIT_ID = re.compile(r"[0-9a-f]{40}")
_FILES_A_COMMIT = 100  # the most that the Hub advises


def status_of(error: BaseException) -> int:
    """The HTTP status behind an error, or 0."""
    return getattr(getattr(error, "response", None) or getattr(error.__cause__, "response", None), "status_code", 0)


@contextmanager
def explained(kind: type[FashionDemoError], what: str, advice: str = _ADVICE) -> Iterator[None]:
    """Turn whatever talking to the Hub raises into one line that says what to do."""
    try:
        yield
    except FashionDemoError:
        raise
    except Exception as error:  # the Hub client lets its HTTP library's errors through
        status = status_of(error)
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
            # A commit never changes, so it needs no network once it is here. A branch or a tag can move.
            known = _COMMIT_ID.fullmatch(revision or "") and try_to_load_from_cache(source, name, revision=revision)
            folder = Path(known if isinstance(known, str) else hf_hub_download(source, name, revision=revision)).parent
            revision = folder.name  # the commit, so that all files are of one
    return folder


def commit(
    api: HfApi,
    repo: str,
    repo_type: str,
    changes: Sequence[CommitOperationAdd | CommitOperationDelete],
    message: str,
    parent: str | None = None,
) -> str | None:
    """Make the changes in order, in as many commits as they need, and return the last one's id.

    With a `parent`, each is refused if another commit got in before it.
    """
    head = parent
    for batch in batched(changes, _FILES_A_COMMIT, strict=False):
        after = head if parent else None
        head = api.create_commit(repo, batch, commit_message=message, repo_type=repo_type, parent_commit=after).oid
    return head
