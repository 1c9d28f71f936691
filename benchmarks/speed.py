"""Each job's time beside the usual way's, in one run, through the API, the command line and the page.

Run from the repository's root: python -m benchmarks.speed PHOTOS DRESSES OUTFITS
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import median

import psutil
import typer
from PIL import Image
from playwright.sync_api import Page

from benchmarks import usual as baseline
from benchmarks.usual import DESCRIPTION, Usual
from fashion_demo.catalog import find_photos
from fashion_demo.errors import InputError
from fashion_demo.stylist import Stylist
from tests.running import Server, chromium

_WEARABLE = ("tops", "bottoms", "shoes", "outerwear", "bags", "hats")  # or there would be no swap to look for

# From a click to the first frame that holds the new board.
_TIMED_CLICK = """button => new Promise(done => {
  const start = performance.now();
  new MutationObserver((_, watcher) => {
    watcher.disconnect();
    requestAnimationFrame(() => done((performance.now() - start) / 1000));
  }).observe(document.querySelector("[data-panel=board]"), { childList: true, subtree: true });
  button.click();
})"""

# From choosing files to the first frame after they are all in and the page is drawn again.
_TIMED_UPLOAD = """() => {
  window.uploaded = new Promise(done => addEventListener("change", ({ timeStamp }) => {
    const check = () => document.querySelector("[data-upload] progress:not([hidden])")
      ? requestAnimationFrame(check)
      : done((performance.now() - timeStamp) / 1000);
    requestAnimationFrame(check);
  }, { once: true }));
}"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    with suppress(InputError):  # a rare photo is refused, which takes as long
        work()
    return time.perf_counter() - start


@dataclass
class Race:
    usual: Usual
    photos: Iterator[Path]  # each is used once, so that it is new
    dresses: Iterator[Path]
    worn: Iterator[Path]  # whole outfits

    def usual_item(self, count: int = 1) -> float:
        photos = list(islice(self.photos, count))
        return seconds(lambda: self.usual.items(photos))

    def usual_caption(self) -> float:
        """Only the photo's pass: the usual way's decoder is given free."""
        return seconds(lambda: self.usual.photos([next(self.dresses)]))

    def run(
        self, job: str, ours: Callable[[], float], usual: Callable[[], float] | None = None, rounds: int = 9
    ) -> None:
        """The two take turns, after a round to warm up."""
        times = [((usual or self.usual_item)(), ours()) for _ in range(rounds + 1)][1:]
        theirs, own = map(median, zip(*times, strict=True))
        print(f"| {job} | {1000 * own:,.1f} | {1000 * theirs:,.2f} | {theirs / own:,.2f}× |", flush=True)


def through_the_api(race: Race, scratch: Path) -> None:
    stylist = Stylist.load()
    print(f"Precision: {stylist.segmenter.encoder.dtype}\n\n| Job | Ours, ms | Usual, ms | Ratio |\n|---|---|---|---|")
    known = [stylist.item(next(race.photos), type_, DESCRIPTION) for type_ in _WEARABLE]

    def add(photo: Path, description: str = DESCRIPTION) -> float:
        return seconds(lambda: stylist.score([*known[:3], stylist.item(photo, description=description)]))

    def enlarged() -> Path:
        Image.open(next(race.photos)).convert("RGB").resize((3024, 4032)).save(scratch / "large.jpg", quality=90)
        return scratch / "large.jpg"

    def split() -> float:
        """Of the next photo with four to six items."""
        while True:
            start = time.perf_counter()
            if 4 <= len(items := stylist.pieces(next(race.worn))) <= 6:
                stylist.score(items)
                return time.perf_counter() - start

    def batch(encode: Callable[[list[Path]], object]) -> float:
        photos = list(islice(race.photos, 16))
        return seconds(lambda: encode(photos))

    race.run("Add a photo with a description, and score it", lambda: add(next(race.photos)))
    race.run(
        "The same with a word that is new", lambda: add(next(race.photos), "".join(random.choices("aeiklmo", k=8)))
    )
    large = enlarged()
    race.run("The same with a 12 MP JPEG", lambda: add(enlarged()), lambda: seconds(lambda: race.usual.items([large])))
    race.run("Split a worn outfit and score it, against two items", split, lambda: race.usual_item(2))
    race.run(
        "Caption a new dress",
        lambda: seconds(lambda: stylist.caption(next(race.dresses), is_dress=True)),
        race.usual_caption,
    )
    stored = race.usual.items(list(islice(race.photos, 6)))
    race.run(
        "Score six stored items (a cache hit for both)",
        lambda: seconds(lambda: stylist.score(known)),
        lambda: seconds(lambda: baseline.score(stored)),
    )
    race.run(
        "Encode 16 pieces of a catalogue",
        lambda: batch(lambda photos: list(stylist.items((photo, None, DESCRIPTION) for photo in photos))),
        lambda: batch(race.usual.items),
        rounds=3,
    )
    # The worst case: every piece is of the type that is swapped.
    rack, index = stylist.rack(), stored.repeat(2000, 1)[:10_000]
    for key in range(len(index)):
        rack.add(key, replace(known[key % len(known)], type=known[0].type, digest=str(key)))
    race.run(
        "Best swaps among 10,000 stored items (an index for both)",
        lambda: seconds(lambda: stylist.swaps(known, 0, rack)),
        lambda: seconds(lambda: baseline.swaps(index, stored[1:])),
        rounds=5,
    )


def through_the_command_line(race: Race) -> None:
    def command(*arguments: object) -> float:
        line = [sys.executable, "-m", *map(str, arguments)]
        return seconds(lambda: subprocess.run(line, check=True, capture_output=True))

    for count in (3, 20):
        race.run(
            f"Command line: score {count} new photos",
            lambda: command("fashion_demo", "score", *islice(race.photos, count)),  # noqa: B023
            lambda: command("benchmarks.usual", *islice(race.photos, count)),  # noqa: B023
            rounds=1,
        )


def through_the_page(race: Race, page: Page, home: Path) -> None:
    def upload(*photos: Path) -> float:
        chooser = page.locator("[data-upload]:visible input[multiple]")
        page.evaluate(_TIMED_UPLOAD)
        chooser.set_input_files(photos)
        taken = page.evaluate("window.uploaded")
        page.wait_for_timeout(2000)  # or what the server does afterwards would slow the usual way's turn
        return taken

    imports = seconds(lambda: subprocess.run([sys.executable, "-c", "import torch, gradio"], check=True))
    start = time.perf_counter()
    with Server(home) as server:
        started = time.perf_counter() - start - imports
        page.goto(server.url)
        page.wait_for_selector("[data-score]")
        page.wait_for_selector("[data-poll]", state="detached", timeout=120_000)
        card = page.locator("[data-piece='catalog:grey-hoodie']")
        clicked = median(card.evaluate(_TIMED_CLICK) for _ in range(9))
        print(f"| Page: from a click to the new score (a cache hit) | {1000 * clicked:,.0f} | | |")
        print(f"| Page: start, beyond importing torch and Gradio | {1000 * started:,.0f} | | |")
        race.run("Page: add a photo", lambda: upload(next(race.photos)))
        each = upload(*islice(race.photos, 100)) / 100
        race.run("Page: each of 100 photos in one drop", lambda: each, lambda: race.usual_item(8) / 8, rounds=2)
        page.get_by_role("tab", name="Caption").click()
        page.wait_for_selector("[data-heatmap]")
        race.run("Page: caption a new dress", lambda: upload(next(race.dresses)), race.usual_caption)
        print(f"\nThe server holds {psutil.Process(server.process.pid).memory_info().rss / 1e6:,.0f} MB.")


def main(photos: Path, dresses: Path, outfits: Path, api_only: bool = False) -> None:
    shuffled = (iter(random.sample(found, len(found))) for found in map(find_photos, (photos, dresses, outfits)))
    race = Race(Usual(), *shuffled)
    with tempfile.TemporaryDirectory() as home:
        os.environ["FASHION_DEMO_HOME"] = home
        through_the_api(race, Path(home))
        if not api_only:
            through_the_command_line(race)
            with chromium() as browser:
                through_the_page(race, browser.new_page(), Path(home))


if __name__ == "__main__":
    typer.run(main)
