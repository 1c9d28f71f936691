"""Twenty visitors at once through gradio_client, while one of them uploads 200 photos.

Run from the repository's root: python -m benchmarks.crowd CATALOGUE PHOTOS
"""

import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import typer
from gradio_client import Client, handle_file

from fashion_demo.catalog import find_photos
from fashion_demo.store.database import Store
from fashion_demo.store.votes import list_votes
from tests.running import Server

VISITORS, UPLOADS, OWN = 20, 200, 3


class Crowd:
    def __init__(self, server: Server, photos: list[Path], minutes: float) -> None:
        self.photos = photos
        self.clients: list[Client] = [server.client() for _ in range(VISITORS)]
        self.shared = [piece["id"] for piece in self.clients[0].predict("catalog", api_name="/pieces")[:200]]
        self.end = time.monotonic() + 60 * minutes
        self.times: dict[str, list[float]] = defaultdict(list)
        self.votes: set[tuple[int, frozenset[str]]] = set()
        self.uploading = False

    def call(self, visitor: int, name: str, *arguments: Any) -> Any:
        label, start = name + " during the upload" * (self.uploading and name == "score"), time.perf_counter()
        result = self.clients[visitor].predict(*arguments, api_name=f"/{name}")
        self.times[label].append(time.perf_counter() - start)
        return result

    def visit(self, visitor: int) -> None:
        rng = random.Random(visitor)

        def add(count: int) -> set[str]:
            return {self.call(visitor, "add_piece", handle_file(str(self.photos.pop())))["id"] for _ in range(count)}

        own = add(OWN)
        if visitor == 0:
            time.sleep(20)
            self.uploading = True
            own |= add(UPLOADS)
            self.uploading = False
        while time.monotonic() < self.end:
            time.sleep(rng.uniform(1, 3))  # a quick stylist
            outfit = [rng.choice(sorted(own)), *rng.sample(self.shared, 3)]
            self.call(visitor, "score", outfit)
            if rng.random() < 0.3:
                self.call(visitor, "swaps", outfit, 1, "catalog")
                self.call(visitor, "vote", "score", outfit, rng.random() < 0.7)
                self.votes.add((visitor, frozenset(outfit)))
        assert {piece["id"] for piece in self.call(visitor, "pieces")} == own, "a wardrobe is not as it was left"


def main(catalogue: Path, photos: Path, minutes: float = 10, home: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        database = f"sqlite:///{scratch}/store.sqlite"
        with Server(home or Path(scratch), "--catalog", catalogue, "--database-url", database) as server:
            crowd, memory = Crowd(server, find_photos(photos), minutes), []
            with ThreadPoolExecutor(VISITORS) as pool:
                visits = pool.map(crowd.visit, range(VISITORS))
                for _ in range(10):
                    time.sleep(6 * minutes)
                    memory.append(round(psutil.Process(server.process.pid).memory_info().rss / 1e6))
                list(visits)  # raises the first error, if there was one
        print(f"{len(list_votes(Store(database))):,} votes stored of {len(crowd.votes):,} cast")
    print(f"The server's memory at each tenth of the run, MB: {memory}\n")
    print("| Call | Count | Median, ms | 95%, ms |\n|---|---|---|---|")
    for name, times in sorted(crowd.times.items()):
        print(f"| {name} | {len(times):,} | {1000 * np.median(times):,.0f} | {1000 * np.quantile(times, 0.95):,.0f} |")


if __name__ == "__main__":
    typer.run(main)
