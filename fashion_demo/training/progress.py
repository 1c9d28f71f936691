"""Working through many photos, with a progress bar."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from tqdm.auto import tqdm

from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.precision import parallel_passes
from fashion_demo.paths import home


def training_cache() -> FeatureCache:
    """Features are kept on disk, so that a stopped run goes on where it was."""
    return FeatureCache(home() / "cache" / "training", max_bytes=50e9)


def in_parallel[T, R](work: Callable[[T], R], inputs: Sequence[T], title: str) -> Iterator[R]:
    """Results in order. With OMP_NUM_THREADS=1 each core takes inputs of its own, which is the quickest way."""
    with ThreadPoolExecutor(parallel_passes()) as pool:
        yield from tqdm(pool.map(work, inputs, buffersize=16), title, len(inputs), leave=False, mininterval=1)
