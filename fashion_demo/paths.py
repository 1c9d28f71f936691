"""Where the shipped files are, and where state is kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout or a Space has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "checkpoints").is_dir() else _PACKAGE.parent
CHECKPOINTS = _SHIPPED / "checkpoints"
ASSETS = _SHIPPED / "assets"
STARTER_WARDROBE = ASSETS / "wardrobe"


def home() -> Path:
    chosen = os.environ.get("FASHION_DEMO_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("fashion-demo", appauthor=False)
