"""The README's screenshots, of the starter wardrobe.

Run from the repository's root: python -m scripts.take_screenshots
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tests.running import Server, chromium

FOLDER = Path("docs/images")


def save(page: Page, name: str) -> None:
    page.wait_for_timeout(2000)
    Image.open(io.BytesIO(page.screenshot())).save(FOLDER / f"{name}.webp", quality=88)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 860}, device_scale_factor=1.5)
        page.goto(server.url)
        page.wait_for_selector("[data-score]")
        page.wait_for_selector("[data-poll]", state="detached")
        page.locator(".pair").first.click()
        save(page, "outfit")
        page.get_by_role("tab", name="Fill in the blank").click()
        save(page, "blank")
        page.get_by_role("tab", name="Caption").click()
        page.locator("[data-act=choose_dress]").nth(7).click()
        page.wait_for_timeout(1000)
        page.locator("[data-word*=neck]").first.hover()
        save(page, "caption")


if __name__ == "__main__":
    main()
