"""The README's screenshots, of the starter wardrobe.

Run from the repository's root: python -m scripts.take_screenshots
"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browsing import Browsing
from tests.running import Server, chromium

FOLDER = Path("docs/images")


def save(me: Browsing, name: str) -> None:
    me.page.evaluate("scrollTo(0, 0)")
    me.page.wait_for_timeout(3000)  # for the photos, and for any message to go
    Image.open(io.BytesIO(me.page.screenshot())).save(FOLDER / f"{name}.webp", quality=88)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, chromium() as browser:
        me = Browsing(browser, server, viewport={"width": 1400, "height": 900}, device_scale_factor=1.5)
        me.page.wait_for_selector("[data-poll]", state="detached", timeout=300_000)
        me.press("[data-facet=pattern]")
        save(me, "outfit")
        me.tab("Fill in the blank")
        save(me, "blank")
        me.tab("Caption")
        me.press("[data-act=choose_dress]", 7)
        me("[data-word*=neck], [data-sentence=attributes] :last-child").first.hover()
        save(me, "caption")


if __name__ == "__main__":
    main()
