"""What a pilot lead reads: how often stylists agreed, and every vote as a record."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

lazy from scipy.stats import binomtest

from fashion_demo.pilot.verdicts import as_meant
from fashion_demo.store.database import Store
from fashion_demo.store.items import photo_bytes
from fashion_demo.store.votes import Vote
from fashion_demo.tables import spreadsheet

_GROUPINGS: frozendict[str, Callable[[Vote], str]] = frozendict(
    task=lambda vote: vote.case.task,
    model=lambda vote: f"{vote.case.model} {vote.case.revision}",
    week=lambda vote: vote.created.strftime("%G-W%V"),
)
_COLUMNS = (
    *("id", "time", "visitor", "task", "model", "revision", "agree", "pick", "comment", "correction"),
    *("given", "candidates", "output", "attribute_correction", "direction", "fault"),
)


@dataclass(frozen=True)
class Agreement:
    group: str
    votes: int
    agreed: int
    visitors: int
    share: float
    low: float  # the 95% Wilson interval
    high: float


def agreement(votes: Sequence[Vote]) -> dict[str, list[Agreement]]:
    """By task, by model and by ISO week."""
    tables: dict[str, list[Agreement]] = {name: [] for name in _GROUPINGS}
    for name, group_of in _GROUPINGS.items():
        groups = defaultdict(list)
        for vote in votes:
            groups[group_of(vote)].append(vote)
        for group, own in sorted(groups.items()):
            agreed, visitors = sum(vote.agree for vote in own), len({vote.owner for vote in own})
            low, high = map(float, binomtest(agreed, len(own)).proportion_ci(method="wilson"))
            tables[name].append(Agreement(group, len(own), agreed, visitors, agreed / len(own), low, high))
    return tables


def record(vote: Vote) -> dict[str, Any]:
    flat = vars(as_meant(vote)) | asdict(vote.case)
    flat |= {"time": f"{vote.created:%Y-%m-%dT%H:%M:%SZ}", "visitor": vote.owner}
    return {name: flat[name] for name in _COLUMNS}


def as_jsonl(votes: Sequence[Vote]) -> bytes:
    return "".join(json.dumps(record(vote)) + "\n" for vote in votes).encode()


def disagreement_files(store: Store, votes: Sequence[Vote]) -> Iterator[tuple[str, bytes]]:
    """A folder for each vote against a model, with the vote and its photos."""
    for vote in (vote for vote in votes if not vote.agree):
        folder = f"{vote.created:%Y-%m-%d} {vote.case.task} {vote.id[:8]}"
        yield f"{folder}/vote.json", json.dumps(record(vote), indent=1).encode()
        for role, items in (("given", vote.case.given), ("candidate", vote.case.candidates)):
            for number, item in enumerate(items):
                yield f"{folder}/{role} {number}.webp", photo_bytes(store, vote.owner, item.digest)


def as_csv(votes: Sequence[Vote]) -> bytes:
    def cell(value: object) -> object:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value

    return spreadsheet(_COLUMNS, ([cell(value) for value in record(vote).values()] for vote in votes))
