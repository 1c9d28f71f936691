"""Beam search that keeps each word's attention."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fashion_demo.captions.network import Decoder, Scene
from fashion_demo.captions.vocabulary import END, UNKNOWN

Tokens = tuple[str, ...]
Rule = Callable[[Tokens], bool]

MAX_TOKENS = 40
_MID_PHRASE = -2.5  # where ending is less likely than this, in log-probability, the decoder has more to say
_HOPELESS = 6.0  # a beam this far below the best finished caption, in log-probability, is dropped


class Draft(NamedTuple):
    tokens: Tokens = ()
    attention: tuple[Tensor, ...] = ()
    log_probability: float = 0.0

    def add(self, token: str, attention: Tensor, log_probability: float) -> Draft:
        return Draft((*self.tokens, token), (*self.attention, attention), log_probability)


@torch.no_grad()
def beam_search(
    decoder: Decoder, vocabulary: Sequence[str], scene: Scene, may_follow: Rule, may_end: Rule, width: int
) -> list[Draft]:
    """Finished captions of one photo, likeliest first.

    Every beam is also tried as ending where it stands, so the search has a result even if the decoder never
    wants to stop. Captions that `may_end` refuses are returned only when there is nothing else.
    """
    keys, state, glimpse = decoder.start(scene)
    previous = torch.tensor([END], device=glimpse.device)
    beams, best = [Draft()], -torch.inf
    finished: list[Draft] = []
    unfinished: list[Draft] = []
    for _ in range(MAX_TOKENS + 1):
        state, glimpse, attention = decoder.step(scene, keys, state, glimpse, previous)
        totals = decoder.next_word(state[0], glimpse).cpu()
        totals += torch.tensor([beam.log_probability for beam in beams])[:, None]
        for beam, total in zip(beams, totals[:, END].tolist(), strict=True):
            if beam.tokens and total > best - _HOPELESS:
                whole = total - beam.log_probability > _MID_PHRASE and may_end(beam.tokens)
                (finished if whole else unfinished).append(beam._replace(log_probability=total))
        best = max((draft.log_probability for draft in finished), default=best)

        totals[:, [END, UNKNOWN]] = -torch.inf
        top = totals.flatten().topk(min(6 * width, totals.numel()))
        grown: list[tuple[int, int, Draft]] = []
        for total, index in zip(top.values.tolist(), top.indices.tolist(), strict=True):
            if len(grown) == width or total <= best - _HOPELESS:
                break
            parent, word = divmod(index, len(vocabulary))
            if may_follow((*beams[parent].tokens, vocabulary[word])):
                grown.append((parent, word, beams[parent].add(vocabulary[word], attention[parent], total)))
        if not grown:
            break
        parents, beams = [parent for parent, _, _ in grown], [draft for _, _, draft in grown]
        previous = previous.new_tensor([word for _, word, _ in grown])
        state, glimpse = (state[0][parents], state[1][parents]), glimpse[parents]
    return sorted(finished or unfinished, key=lambda draft: -draft.log_probability)


def by_consensus(drafts: Sequence[Draft], word_bonus: float = 0.6, temperature: float = 4.0) -> list[Draft]:
    """The drafts, led by the one that shares most phrases with the likely ones (minimum Bayes risk).

    The single likeliest caption is usually the shortest and says least.
    """
    scores = torch.tensor([draft.log_probability + word_bonus * len(draft.tokens) for draft in drafts])
    top = scores.topk(min(len(drafts), 16))
    drafts = [drafts[index] for index in top.indices]
    phrases = [_phrases(draft.tokens) for draft in drafts]
    overlap = torch.tensor([[len(a & b) / max(len(a), len(b)) for b in phrases] for a in phrases])
    agreement = overlap @ (top.values / temperature).softmax(dim=0)
    return [drafts[index] for index in agreement.argsort(descending=True, stable=True)]


def _phrases(tokens: Tokens) -> set[Tokens]:
    return {tokens[start : start + size] for size in (1, 2, 3, 4) for start in range(len(tokens) - size + 1)}
