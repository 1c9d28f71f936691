"""What each vote asks of the scores."""

from dataclasses import dataclass

from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import Vote

_NEAR = 15  # points: agreeing allows a score to be this far off, and disagreeing asks it to move at least so far
_BAD, _MIDDLE, _GOOD = 40, 55, 70
_RIVALS = 6  # of a blank's candidates, those that the model liked best

type Outfit = tuple[StoredItem, ...]


@dataclass(frozen=True)
class Wish:
    """The best of `outfits` should score from `low` to `high`, and above all of `rivals`."""

    owner: str
    outfits: tuple[Outfit, ...]
    rivals: tuple[Outfit, ...] = ()
    low: float = 0
    high: float = 100
    fault: str | None = None  # that the outfit has if it should score lower, or lacks if higher


def wish_of(vote: Vote) -> Wish | None:
    given = tuple(vote.case.given)
    outfits = [(*given, candidate) for candidate in vote.case.candidates]
    match vote.case.task:
        case "score":
            low, high = _range(vote)
            return Wish(vote.owner, (given,), low=low, high=high, fault=vote.fault)
        case "swap":
            better = (vote.output["after"] > vote.output["before"]) == vote.agree
            return Wish(vote.owner, (outfits[better],), (outfits[not better],))
        case "blank" if len(outfits) > 1:
            best, scores = vote.output["best"], vote.output["scores"]
            chosen = best if vote.agree else vote.pick
            ranked = sorted(range(len(outfits)), key=lambda n: -scores[n])
            others = tuple(outfits[n] for n in ranked if n != (best if chosen is None else chosen))[:_RIVALS]
            if chosen is None:
                return Wish(vote.owner, others, (outfits[best],))
            return Wish(vote.owner, (outfits[chosen],), others)
    return None


def _range(vote: Vote) -> tuple[float, float]:
    score = vote.output["score"]
    if vote.agree:
        return 0 if score < _BAD else score - _NEAR, 100 if score >= _GOOD else score + _NEAR
    if vote.direction == "higher" or (vote.direction is None and score < _MIDDLE):
        return min(95, max(score + _NEAR, _MIDDLE)), 100
    return 0, max(5, min(score - _NEAR, _MIDDLE))
