"""How the server is set up."""

import logging
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

lazy from huggingface_hub import get_token

from fashion_demo.errors import InputError


@dataclass(frozen=True)
class Settings:
    port: int = 7860
    host: str | None = None
    root_path: str = ""  # where a proxy puts the app, such as /styling
    catalog: Path | None = None
    fusion_model: str | None = None
    caption_model: str | None = None
    segmenter: str | None = None
    compare: tuple[str, ...] | None = None  # None: the paper's four fusions
    database_url: str | None = field(default=None, repr=False)
    mirror: str | None = None
    users: dict[str, str] = field(default_factory=dict, repr=False)
    admins: tuple[str, ...] = ()

    @classmethod
    def parse(
        cls, compare: str | None, users: str | None, admins: str | None, root_path: str = "", **plain: Any
    ) -> Self:
        logins = [entry.partition(":") for entry in _listed(users)]
        if not all(name and password for name, _, password in logins) or (users and not logins):
            raise InputError("Give the users as name:password,name:password. A password cannot hold a comma.")
        passwords = {name.strip(): password for name, _, password in logins}
        if len(passwords) < len(logins):
            raise InputError("Two users have the same name.")
        others = None if compare is None else _listed(compare)
        if plain.get("mirror") and os.environ.get("SPACE_ID") and not get_token():
            # `publish` names the mirror before the Space has a token. Until then the page says that nothing is kept.
            logging.getLogger(__name__).warning("Nothing is kept until the Space has the secret HF_TOKEN.")
            plain["mirror"] = None
        root_path = f"/{urlsplit(root_path).path.strip('/')}".rstrip("/")
        return cls(compare=others, users=passwords, admins=_listed(admins), root_path=root_path, **plain)

    def __post_init__(self) -> None:
        if self.port not in range(1, 65536):
            raise InputError(f"The port must be from 1 to 65535, not {self.port}.")
        if not re.fullmatch(r"(/[\w.~-]+)*", self.root_path, re.ASCII):
            raise InputError(f"The root path must be like /styling, not {self.root_path}.")
        if self.mirror and self.database_url:
            raise InputError("Set a database URL or a mirror, not both: the mirror copies the SQLite store.")
        if not self.hub_sign_in and (strangers := [name for name in self.admins if name not in self.users]):
            raise InputError(f"The admin “{strangers[0]}” needs a login. Add one to FASHION_DEMO_USERS.")

    @property
    def on_space(self) -> bool:
        return bool(os.environ.get("SPACE_ID"))

    @property
    def hub_sign_in(self) -> bool:
        return self.on_space and bool(os.environ.get("OAUTH_CLIENT_ID")) and not self.users

    @property
    def address(self) -> str:
        return self.host or ("0.0.0.0" if self.on_space else "127.0.0.1")

    @property
    def durable(self) -> bool:
        """Whether what is stored survives a restart."""
        return not self.on_space or bool(self.mirror) or (self.database_url or "").startswith("postgres")


def _listed(text: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (text or "").split(","))))
