"""Keeping the store and the Hub dataset in step."""

import hashlib
import logging
import re
import sqlite3
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoFile
from sqlalchemy import URL, NullPool, create_engine

from fashion_demo import hub
from fashion_demo.errors import StoreError
from fashion_demo.pilot.mirror.replica import Replica
from fashion_demo.store.database import Store, default_path, upgrade

LOOK_SECONDS = 10  # between looks for changes, here and on the Hub
SEND_SECONDS = 60  # between commits, which the Hub limits
TIDY_SECONDS = 3600  # with no sign of another server, before history and older formats are deleted

_WHOLE_STORE = "store.sqlite"  # as the first release kept it
_PACK = re.compile(r"format-(\d+)/\d+-\w+\.\w+\.sqlite")
_ATTEMPTS = 6  # when another server's commit gets in first


class Mirror:
    """Making one restores the store, or raises. So no upload can ever follow a failed restore."""

    def __init__(self, repo: str, path: Path | None = None, create: bool = True) -> None:
        self.repo = repo
        self.problem: str | None = None  # why the last attempt failed
        self._path = path or default_path()
        self._api = HfApi()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._head = ""  # the commit that the store was last merged with
        self._older_files: list[str] = []
        self._has_history = True
        self._tidy_at = time.monotonic() + TIDY_SECONDS
        self.store = Store(self._path)
        with hub.explained(StoreError, f"The mirror {repo} could not be restored"):
            if create:
                self._api.create_repo(repo, repo_type="dataset", private=True, exist_ok=True)
            self._replica = Replica(self._path, repo)
            self._pull()

    def start(self) -> None:
        def keep_up() -> None:
            send_at = 0.0
            while not self._stopping.wait(SEND_SECONDS if self.problem else LOOK_SECONDS):
                if self.sync(send=time.monotonic() >= send_at):
                    send_at = time.monotonic() + SEND_SECONDS

        threading.Thread(target=keep_up, name="mirror", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._tidy_at = float("inf")  # another server may be taking over
        for pause in (0, 1, 3):
            time.sleep(pause)
            self.sync()
            if not self.problem:
                return

    def sync(self, send: bool = True) -> bool:
        """Merge others' changes and send ours. Says whether any were sent; a failure is kept in `problem`."""
        with self._lock:
            try:
                with hub.explained(StoreError, f"The mirror {self.repo} could not be updated"):
                    sent = self._exchange(send)
            except StoreError as error:
                self.problem = str(error)
                logging.getLogger(__name__).error("%s", error)
                return False
            self.problem = None
            return sent

    def _exchange(self, send: bool, attempts: int = _ATTEMPTS) -> bool:
        try:
            self._pull()
            if sending := send and self._replica.has_unsent:
                self._push()
            if send and time.monotonic() > self._tidy_at:
                self._tidy()
            return sending
        except Exception as error:
            # 412: another commit came first. 404: it also deleted a pack that was being fetched.
            if attempts == 1 or hub.status_of(error) not in (404, 409, 412):
                raise
            return self._exchange(send, attempts - 1)

    def _pull(self) -> None:
        info = self._api.dataset_info(self.repo, expand=["sha", "private"])
        if not info.private:
            raise StoreError(f"The dataset {self.repo} is public, and a pilot's photos are not. Make it private.")
        if (head := str(info.sha)) == self._head:
            return
        formats = self._files_by_format(head)
        own = formats.pop(self._replica.format, {})
        if (newest := max(formats, default=0)) > self._replica.format and not (self._head and own):
            raise StoreError(f"The mirror {self.repo} has format {newest}, from a later release. Upgrade Fashion Demo.")
        older = {format_: files for format_, files in formats.items() if format_ < self._replica.format}
        with self._scratch() as folder:
            self._replica.merge(set(own), partial(self._download, head, folder))
            self._import(older, head, folder)
        self._head, self._older_files = head, [name for files in older.values() for name in files]
        self._tidy_at = max(self._tidy_at, time.monotonic() + TIDY_SECONDS)

    def _files_by_format(self, head: str) -> dict[int, dict[str, str]]:
        """Each file's name and the id of its content. A whole store comes before any format of packs."""
        formats: dict[int, dict[str, str]] = defaultdict(dict)
        for file in self._api.list_repo_tree(self.repo, repo_type="dataset", revision=head, recursive=True):
            if isinstance(file, RepoFile) and ((pack := _PACK.fullmatch(file.path)) or file.path == _WHOLE_STORE):
                formats[int(pack[1]) if pack else 0][file.path] = file.blob_id
        return formats

    def _import(self, older: dict[int, dict[str, str]], head: str, folder: Path) -> None:
        """Bring in an older release's store; and again if it changes, as it does while that release still runs."""
        if not older:
            if self._replica.imported:
                self._replica.import_older(None, "")
            return
        files = older[format_ := max(older)]
        version = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
        if version == self._replica.imported:
            return
        if _WHOLE_STORE in files:
            (path,) = self._download(head, folder, [_WHOLE_STORE])
            _check_whole(path)
        else:
            address = URL.create("sqlite", database=str(path := folder / "older.sqlite"))
            with create_engine(address, poolclass=NullPool).connect() as connection:
                upgrade(connection, str(format_))
            with closing(Replica(path, self.repo)) as replica:
                replica.merge(set(files), partial(self._download, head, folder))
        Store(path).engine.dispose()  # migrates it
        with closing(Replica(path, self.repo)) as replica:
            self._replica.import_older(replica, version)

    def _push(self) -> None:
        with self._scratch() as folder:
            update = self._replica.prepare(folder)
            added = [CommitOperationAdd(name, path) for name, (path, _) in update.added.items()]
            head = self._commit([*added, *map(CommitOperationDelete, update.deleted)])
            self._replica.confirm(update)
        self._head, self._has_history = head, True

    def _tidy(self) -> None:
        """Or deleted photos would live on in the history."""
        if self._older_files:
            self._commit([CommitOperationDelete(name) for name in self._older_files])
        if self._older_files or self._has_history:
            self._api.super_squash_history(self.repo, repo_type="dataset")
        self._has_history, self._tidy_at = False, time.monotonic() + TIDY_SECONDS

    def _commit(self, changes: Sequence[CommitOperationAdd | CommitOperationDelete]) -> str:
        return hub.commit(self._api, self.repo, "dataset", changes, "Update the store", self._head) or self._head

    def _download(self, head: str, folder: Path, names: list[str]) -> list[Path]:
        def fetch(name: str) -> Path:
            return Path(
                self._api.hf_hub_download(self.repo, name, repo_type="dataset", revision=head, local_dir=folder)
            )

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(fetch, names))

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
            yield Path(folder)


def _check_whole(path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the store is damaged")
        connection.execute("SELECT identity FROM state")
