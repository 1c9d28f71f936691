"""What the stylists finally meant, where their votes repeat or contradict each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import Vote

type CaptionPart = Literal["style_caption", "attribute_caption"]

_GOOD_SCORE = 50  # agreeing with a lower one says that the outfit is bad


class OutfitVerdict(NamedTuple):
    owner: str
    items: list[StoredItem]
    approved: bool


class CaptionVerdict(NamedTuple):
    owner: str
    dress: StoredItem
    text: str
    corrected: bool


def as_meant(vote: Vote) -> Vote:
    """The first release left a correction on a vote that was then changed to agree."""
    return replace(vote, correction=None, attribute_correction=None) if vote.agree else vote


def latest(votes: Iterable[Vote]) -> list[Vote]:
    """Each visitor's last word on each question, whichever model it was about. Oldest first."""
    last: dict[str, Vote] = {}
    for vote in sorted(votes, key=lambda vote: vote.changed or vote.created):
        question = replace(vote.case, revision="").id(vote.owner)
        last.pop(question, None)
        last[question] = as_meant(vote)
    return list(last.values())


def item_key(item: StoredItem) -> str:
    """The same for one item whatever it is called, and different for two that share a photo."""
    return f"{item.digest}-{item.mask[:12]}" if item.mask else item.digest


def approved_outfits(votes: Sequence[Vote]) -> list[OutfitVerdict]:
    """Those that someone approved and that nobody's last word rejects.

    A vote on an outfit's own score outranks what a swap or a blank implies about it.
    """
    last = {
        (verdict.owner, frozenset(map(item_key, verdict.items))): verdict
        for vote in sorted(latest(votes), key=lambda vote: vote.case.task == "score")
        for verdict in _outfit_verdicts(vote)
    }
    rejected = {outfit for (_, outfit), verdict in last.items() if not verdict.approved}
    return list({outfit: verdict for (_, outfit), verdict in last.items() if outfit not in rejected}.values())


def approved_captions(votes: Sequence[Vote], part: CaptionPart) -> list[CaptionVerdict]:
    """Every stylist's correction, and the model's captions that were agreed with and that nobody rejected."""
    verdicts, rejected = {}, set()
    for vote in (vote for vote in latest(votes) if vote.case.task == "caption"):
        corrections = {"style_caption": vote.correction, "attribute_caption": vote.attribute_correction}
        dress, written = vote.case.given[0], vote.output.get(part) or ""
        text = corrections[part] or (written if vote.agree else "")
        if not vote.agree and (corrections[part] or not any(corrections.values())):
            rejected.add((item_key(dress), written))
        if any(map(str.isalnum, text)):
            verdicts[item_key(dress), text] = CaptionVerdict(vote.owner, dress, text, not vote.agree)
    return [verdict for key, verdict in verdicts.items() if verdict.corrected or key not in rejected]


def _outfit_verdicts(vote: Vote) -> Iterator[OutfitVerdict]:
    def verdict(approved: bool, candidate: int | None = None) -> OutfitVerdict:
        added = [] if candidate is None else [vote.case.candidates[candidate]]
        return OutfitVerdict(vote.owner, [*vote.case.given, *added], approved)

    match vote.case.task:
        case "score":
            good = vote.output["score"] >= _GOOD_SCORE
            if vote.agree or vote.direction == "lower":
                yield verdict(vote.agree and good)
            elif good:  # that a low score should be higher does not make the outfit good
                yield verdict(vote.direction == "higher")
        case "swap" if not vote.agree or vote.output["after"] >= _GOOD_SCORE:
            yield verdict(vote.agree, 1)
        case "blank":
            yield verdict(vote.agree, vote.output["best"])
            if vote.pick is not None:
                yield verdict(True, vote.pick)
