"""Where the shipped files are, and where state is kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout or a Space has them beside it.
SHIPPED = PACKAGE if (PACKAGE / "assets").is_dir() else PACKAGE.parent
CHECKPOINTS = SHIPPED / "checkpoints"
ASSETS = SHIPPED / "assets"
STARTER_WARDROBE = ASSETS / "wardrobe"


def home() -> Path:
    chosen = os.environ.get("FASHION_DEMO_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("fashion-demo", appauthor=False)
