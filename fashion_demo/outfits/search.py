"""Finding pieces by words or by a similar piece."""

from collections.abc import Iterable

import torch
from torch import Tensor

from fashion_demo.outfits.rack import Key, Rack

_WORD_BONUS = 0.04  # for a description with all the query's words; a good photo match is ahead by about as much


def search(rack: Rack[Key], types: Iterable[int], vector: Tensor, words: frozenset[str], count: int) -> list[Key]:
    """The pieces whose photos are nearest to `vector`, helped by the `words` in their descriptions."""
    direction = torch.nn.functional.normalize(vector.float(), dim=0)
    keys: list[Key] = []
    scores = [torch.empty(0)]
    for rail in filter(None, map(rack.rail, types)):
        keys += rail.keys
        shared = torch.tensor([len(words & piece.words) for piece in rail.pieces]) / max(1, len(words))
        scores.append(torch.from_numpy(rail.looks).float() @ direction + _WORD_BONUS * shared)
    return [keys[row] for row in torch.cat(scores).topk(min(count, len(keys))).indices.tolist()]
