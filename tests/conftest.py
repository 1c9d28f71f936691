import os
import shutil

import pytest
from hypothesis import settings

from fashion_demo import Stylist
from fashion_demo.catalog import read_catalog
from fashion_demo.paths import STARTER_WARDROBE
from tests.running import Server, chromium

settings.register_profile("quick and seeded", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick and seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("FASHION_DEMO_")]:
        del os.environ[name]
    os.environ["FASHION_DEMO_HOME"] = str(folder := tmp_path_factory.mktemp("home"))
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # of the tests' own gradio_client
    return folder


@pytest.fixture(scope="session")
def stylist(home):
    return Stylist.load()


@pytest.fixture(scope="session")
def wardrobe(stylist):
    """The starter wardrobe's items by id."""
    pieces = read_catalog(STARTER_WARDROBE).pieces
    return dict(zip(pieces, stylist.items((p.image, p.type, p.description) for p in pieces.values()), strict=True))


@pytest.fixture(scope="session")
def new_home(home, wardrobe, tmp_path_factory):
    """Makes a home with an empty store, in which the starter wardrobe is already encoded."""

    def make():
        shutil.copytree(home / "cache" / "features", (folder := tmp_path_factory.mktemp("home")) / "cache" / "features")
        return folder

    return make


@pytest.fixture(scope="session")
def server(new_home):
    with Server(new_home()) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
