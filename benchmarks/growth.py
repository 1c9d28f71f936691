"""Each job at its usual size and at ten times that. Neither time nor memory should grow much more than tenfold.

Run from the repository's root: python -m benchmarks.growth
"""

import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from PIL import Image

from fashion_demo.catalog import read_catalog
from fashion_demo.items import Item
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.photos import Photo
from fashion_demo.pilot import report
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import cast_vote, list_votes
from fashion_demo.stylist import Stylist

Work = Callable[[], object]


def cost(work: Work) -> tuple[float, float]:
    """Milliseconds, and the peak kilobytes that Python and NumPy allocate; torch's are not seen."""
    milliseconds = 1000 * min(timeit.repeat(work, number=1, repeat=2))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e3
    tracemalloc.stop()
    return milliseconds, peak


def listing(folder: Path, rows: int) -> Work:
    (folder / "photo.jpg").touch()
    (folder / "items.csv").write_text("id,image,type\n" + "".join(f"{n},photo.jpg,dress\n" for n in range(rows)))
    return lambda: read_catalog(folder)


def feedback(folder: Path, votes: int) -> Work:
    store, photo = Store(f"sqlite:///{folder}/{votes}.sqlite"), Photo("photo", Image.new("RGB", (16, 16)))
    for n in range(votes):
        outfit = [StoredItem(type_, photo.digest, photo.name, type_, str(n)) for type_ in ("tops", "bottoms", "shoes")]
        cast_vote(store, f"visitor {n % 20}", Case("score", outfit, [], "", ""), {}, lambda _: photo, n % 3 > 0)
    return lambda: (report.agreement(found := list_votes(store)), report.as_csv(found))


def main(folder: Path) -> None:
    stylist, starter = Stylist.load(), read_catalog(STARTER_WARDROBE).pieces.values()
    drawn = list(stylist.items((piece.image, piece.type, piece.description) for piece in starter))

    def pieces(count: int) -> list[Item]:
        """The drawings again and again, each time as a photo that is new."""
        repeated = enumerate(islice(cycle(drawn), count))
        return [replace(item, digest=str(n)) for n, item in repeated]

    def racked(job: Callable[..., object]) -> Callable[[int], Work]:
        return lambda count: partial(job, wardrobe=stylist.rack(pieces(count)))

    jobs: list[tuple[str, int, Callable[[int], Work]]] = [
        ("Read a catalogue's table", 5000, partial(listing, folder)),
        ("Put pieces on a rack", 300, lambda count: lambda: stylist.rack(pieces(count))),
        ("Complete five looks", 1000, racked(partial(stylist.complete, drawn[:1]))),
        ("Search a wardrobe", 1000, racked(partial(stylist.search, "something red"))),
        ("Rank a blank's candidates", 20, lambda count: lambda: stylist.fill_blank(drawn[:3], pieces(count))),
        ("Report and export votes", 500, partial(feedback, folder)),
    ]
    print("| Job | Size | ms | At ten times | kB | At ten times |\n|---|---|---|---|---|---|")
    for name, size, prepare in jobs:
        (time, memory), (more_time, more_memory) = cost(prepare(size)), cost(prepare(10 * size))
        growth = f"{time:,.1f} | {more_time / time:.1f}× | {memory:,.0f} | {more_memory / memory:.1f}×"
        print(f"| {name} | {size:,} | {growth} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
