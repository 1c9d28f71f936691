"""A copy of the SQLite store in a private Hub dataset, for a Space, whose disk is wiped on restart."""

import logging
import sqlite3
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import RemoteEntryNotFoundError

from fashion_demo import hub
from fashion_demo.errors import StoreError
from fashion_demo.store.database import Store, default_path, now

INTERVAL = 60  # seconds

_FILE = "store.sqlite"


class Mirror:
    """Making one restores the store, or raises. So no upload can ever follow a failed restore."""

    def __init__(self, repo: str) -> None:
        self.repo = repo
        self.problem: str | None = None  # why the last upload failed
        self._api = HfApi()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        default_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with hub.explained(StoreError, f"The mirror {repo} could not be restored, so the app will not start"):
            self._api.create_repo(repo, repo_type="dataset", private=True, exist_ok=True)
            self._check_private()
            self._uploaded = self._restore()
        self.store = Store()

    def start(self) -> None:
        def keep_up() -> None:
            while not self._stopping.wait(INTERVAL):
                self.upload()

        threading.Thread(target=keep_up, name="mirror", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.upload()

    def upload(self) -> None:
        """Send the store if it has changed. A failure is kept in `problem`, and tried again next time."""
        with self._lock:
            try:
                with hub.explained(StoreError, f"The mirror {self.repo} could not be updated"):
                    if (version := self.store.version()) != self._uploaded:
                        self._send()
                        self._uploaded = version
                self.problem = None
            except StoreError as error:
                self.problem = str(error)
                logging.getLogger(__name__).error("%s", error)

    def _send(self) -> None:
        self._check_private()
        with tempfile.TemporaryDirectory(dir=default_path().parent) as folder:
            _copy(default_path(), snapshot := Path(folder, _FILE))
            self._api.upload_file(path_or_fileobj=snapshot, path_in_repo=_FILE, repo_id=self.repo, repo_type="dataset")
        self._api.super_squash_history(self.repo, repo_type="dataset")  # or deleted photos would live on

    def _check_private(self) -> None:
        if not self._api.dataset_info(self.repo).private:
            raise StoreError(f"The dataset {self.repo} is public, and a pilot's photos are not. Make it private.")

    def _restore(self) -> tuple[str, int] | None:
        with tempfile.TemporaryDirectory(dir=default_path().parent) as folder:
            try:
                remote = Path(self._api.hf_hub_download(self.repo, _FILE, repo_type="dataset", local_dir=folder))
            except RemoteEntryNotFoundError:
                return None
            identity, changes = _version(remote)
            if default_path().exists():
                own_identity, own_changes = _version(default_path())
                if own_identity == identity and own_changes >= changes:
                    return identity, changes
                _copy(default_path(), default_path().with_name(f"before-restore-{now():%Y%m%d-%H%M%S}.sqlite"))
            _copy(remote, default_path())
            return identity, changes


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(target)) as copy:
        origin.backup(copy)


def _version(path: Path) -> tuple[str, int]:
    with closing(sqlite3.connect(path)) as connection:
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the store is damaged")
        identity, changes = connection.execute("SELECT identity, changes FROM state").fetchone()
    return identity, changes
