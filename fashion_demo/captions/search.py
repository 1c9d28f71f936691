"""Beam search that keeps each word's attention."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fashion_demo.captions.captioners.base import Captioner, Context
from fashion_demo.captions.vocabulary import END, UNKNOWN

type Tokens = tuple[str, ...]

MAX_TOKENS = 40
_HOPELESS = 6.0  # a beam this far below the best finished caption, in log-probability, is dropped


class Draft(NamedTuple):
    tokens: Tokens = ()
    attention: tuple[Tensor, ...] = ()
    log_probability: float = 0.0

    def add(self, token: str, attention: Tensor, log_probability: float) -> Draft:
        return Draft((*self.tokens, token), (*self.attention, attention), log_probability)


@torch.no_grad()
def beam_search(captioner: Captioner, context: Context, width: int) -> list[Draft]:
    """Finished captions of one photo, likeliest first. If the decoder never ends one, its beams as they stand."""
    vocabulary, state = captioner.config.vocabulary, captioner.start(context)
    previous, beams, best = torch.tensor([END], device=context.summary.device), [Draft()], -torch.inf
    finished: list[Draft] = []
    for _ in range(MAX_TOKENS):
        state, output, attention = captioner.step(context, state, previous)
        totals = captioner.next_word(output).cpu() + torch.tensor([beam.log_probability for beam in beams])[:, None]
        totals[:, [UNKNOWN] if beams[0].tokens else [UNKNOWN, END]] = -torch.inf
        top = totals.flatten().topk(min(width, totals.numel()))
        grown: list[tuple[int, int, Draft]] = []
        for total, index in zip(top.values.tolist(), top.indices.tolist(), strict=True):
            parent, word = divmod(index, len(vocabulary))
            if total <= best - _HOPELESS:
                break
            if word == END:
                finished.append(beams[parent]._replace(log_probability=total))
                best = max(best, total)
            else:
                grown.append((parent, word, beams[parent].add(vocabulary[word], attention[parent], total)))
        if not grown:
            break
        parents, beams = torch.tensor([parent for parent, _, _ in grown]), [draft for _, _, draft in grown]
        previous, state = previous.new_tensor([word for _, word, _ in grown]), tuple(part[parents] for part in state)
    return sorted(finished or beams, key=lambda draft: -draft.log_probability)


def by_consensus(drafts: Sequence[Draft], word_bonus: float, temperature: float = 4.0) -> list[Draft]:
    """The drafts, led by the one that shares most phrases with the likely ones (minimum Bayes risk).

    The single likeliest caption is usually the shortest and says least.
    """
    scores = torch.tensor([draft.log_probability + word_bonus * len(draft.tokens) for draft in drafts])
    top = scores.topk(min(len(drafts), 16))
    drafts = [drafts[index] for index in top.indices]
    phrases = [_phrases(draft.tokens) for draft in drafts]
    lengths = torch.tensor([len(draft.tokens) for draft in drafts])  # so a phrase that is said twice counts once
    overlap = torch.tensor([[len(a & b) for b in phrases] for a in phrases]) / lengths.maximum(lengths[:, None])
    agreement = overlap @ (top.values / temperature).softmax(dim=0)
    return [drafts[index] for index in agreement.argsort(descending=True, stable=True)]


def _phrases(tokens: Tokens) -> set[Tokens]:
    return {tokens[start : start + size] for size in (1, 2, 3, 4) for start in range(len(tokens) - size + 1)}
