"""From the decoder's cells and kernels to a mask for each item."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csgraph
from torch import Tensor
from torch.nn import functional

from fashion_demo.encoders.frames import Frame
from fashion_demo.segmenter.areas import separated, without_specks
from fashion_demo.segmenter.decoder import GROUND, PERSON, Decoded
from fashion_demo.taxonomy import TYPES

VERSION = 3  # in the key of cached masks: raise it when a change to this code gives other masks

_MOST = 16
_SAME_ITEM = 0.6  # the Dice overlap between two cells' masks
_NOBODYS = -2.5  # the logit that a pixel needs, to go to any item
_OWN_SHARE = 0.4  # of its mask that an item must win from the others; with less it is a second copy of one
_WEARER_SHARE = 0.03  # skin and hair, against the area of the clothes
_SMALLEST = 0.012  # against the largest item
_SEAM, _HALF_WANTED = 0.3, -5.0  # the share of a part's outline, and the other part's mean logit on it
_SAME_OUTLINE = 0.8  # the Dice overlap between two types' masks, on a person
_FEWEST_CELLS = 1.0  # of a worn item
_BY_TYPE, _SHARPNESS = 0.2, 3.0  # of a worn item's outline: the share of the cells' types, against their kernels


class Parts(NamedTuple):
    """The items that a photo seems to show, the main one first."""

    masks: Tensor  # (items, rows, columns) over the whole photo, 0 to 255
    types: Tensor  # (items, types): log-probabilities
    worn: Tensor  # whether someone is wearing them


def find_parts(decoded: Decoded, frame: Frame, shape: tuple[int, int], known_worn: bool = False) -> Parts:
    """`decoded` is of one photo's `frame`, without the batch's dimension. The masks get this `shape`."""
    classes, clothes = decoded.classes.softmax(dim=0).flatten(1), decoded.clothes.sigmoid()
    covered = functional.avg_pool2d(clothes[None], 4).flatten() * classes[:GROUND].sum(dim=0)
    worn = (classes[PERSON].sum() > _WEARER_SHARE * covered.sum()) | known_worn
    masks = (_one_of_each_type if worn else _each_item)(decoded, covered)
    if not len(masks):
        return Parts(torch.zeros(0, *shape, dtype=torch.uint8), torch.zeros(0, GROUND), worn)
    masks = torch.stack([without_specks(mask) for mask in masks])
    cells = functional.avg_pool2d(masks, 4).flatten(1)
    types = functional.normalize(cells @ classes[:GROUND].T, p=1).clamp(min=1e-4).log()
    sureness = masks.square().sum(dim=(1, 2)) / masks.sum(dim=(1, 2))
    order = (sureness**4 * (cells @ (decoded.main.flatten() + covered.log()).softmax(dim=0))).argsort(descending=True)
    masks = _over_photo(masks[order], frame, shape)
    visible = masks.flatten(1).amax(dim=1) > 127
    return Parts(masks[visible], types[order][visible], worn)


def _one_of_each_type(decoded: Decoded, covered: Tensor) -> Tensor:
    """On a person, two sleeves or two shoes are one item however far apart they are, and a suit is two."""
    types = decoded.classes[:GROUND].log_softmax(dim=0)
    members = (types.exp() * (types == types.amax(dim=0))).flatten(1) * covered
    if not (present := members.sum(dim=1) > _FEWEST_CELLS).any():
        return torch.zeros(0)
    named = functional.interpolate(types[None, present], scale_factor=4.0, mode="bilinear")[0]
    logits, clothes = _outlines(decoded, members[present] ** 2), decoded.clothes.sigmoid()
    masks = (_SHARPNESS * functional.logsigmoid(logits).lerp(named, _BY_TYPE)).softmax(dim=0) * clothes
    # Two types with one outline are two guesses at one item, such as a dress and a top.
    return _merged(masks, _dice((logits.sigmoid() * clothes).flatten(1)) > _SAME_OUTLINE)


def _each_item(decoded: Decoded, covered: Tensor) -> Tensor:
    members = _group(decoded.kernels.flatten(1), functional.avg_pool2d(decoded.embeddings, 2).flatten(1), covered)
    if not len(members):
        return torch.zeros(0)
    logits, clothes = _outlines(decoded, members), decoded.clothes.sigmoid()
    won = (_shares(logits) * clothes).sum(dim=(1, 2))
    kept = (won >= _OWN_SHARE * (logits.sigmoid() * clothes).sum(dim=(1, 2))) & (won > _SMALLEST * won.max())
    kept[won.argmax()] = True
    masks = _joined(_shares(logits[kept]) * clothes, logits[kept])
    types = functional.avg_pool2d(masks, 4).flatten(1) @ decoded.classes.softmax(dim=0)[:GROUND].flatten(1).T
    return torch.cat([separated(mask, TYPES[type_]) for mask, type_ in zip(masks, types.argmax(dim=1), strict=True)])


def _outlines(decoded: Decoded, members: Tensor) -> Tensor:
    """Each item's logit at each pixel, from the mean kernel of its cells."""
    kernels = functional.normalize(members, p=1) @ decoded.kernels.flatten(1).T
    logits = torch.einsum("ie,ehw->ihw", kernels, decoded.embeddings)
    return functional.interpolate(logits[None], scale_factor=2.0, mode="bilinear")[0]


def _group(kernels: Tensor, embeddings: Tensor, covered: Tensor) -> Tensor:
    """(items, cells): the weight of each cell in each item. Cells whose kernels give one mask are of one item."""
    (seeds,) = (covered > 0.4).nonzero().T
    same = (_dice((kernels[:, seeds].T @ embeddings[:, seeds]).sigmoid()) > _SAME_ITEM).float()
    same.fill_diagonal_(1)
    free, groups = covered[seeds], torch.zeros(_MOST, len(covered))
    for group in groups:
        if not free.any():
            break
        chosen = same[((same @ free) * free).argmax()]
        group[seeds], free = chosen * free, (1 - chosen) * free
    return groups[groups.sum(dim=1) > 0.7]


def _joined(masks: Tensor, logits: Tensor) -> Tensor:
    """A hood or a print can get a mask of its own. It shares a long seam with the rest, whose kernel half wants it."""
    if len(masks) < 2:
        return masks
    inside = (masks == masks.amax(dim=0)) & (masks.sum(dim=0) > 0.5)
    rims = (functional.max_pool2d(inside.float(), 3, 1, 1) * ~inside).flatten(1)
    seams = functional.normalize(rims, p=1) @ inside.flatten(1).float().T
    wanted = functional.normalize(inside.flatten(1).float(), p=1) @ logits.flatten(1).T
    return _merged(masks, (seams > _SEAM) & (wanted > _HALF_WANTED))


def _merged(masks: Tensor, same: Tensor) -> Tensor:
    count, owners = csgraph.connected_components(same.numpy(), directed=False)
    return masks.new_zeros(count, *masks.shape[1:]).index_add(0, torch.from_numpy(owners), masks)


def _dice(masks: Tensor) -> Tensor:
    overlaps = masks @ masks.T
    return 2 * overlaps / (overlaps.diagonal() + overlaps.diagonal()[:, None] + 1e-6)


def _shares(logits: Tensor) -> Tensor:
    return functional.pad(logits, (0, 0, 0, 0, 0, 1), value=_NOBODYS).softmax(dim=0)[:-1]


def _over_photo(masks: Tensor, frame: Frame, shape: tuple[int, int]) -> Tensor:
    (top, bottom), (left, right) = (
        (start, max(start + 1, end))
        for start, end in np.round([np.multiply(frame[1::2], shape[0]), np.multiply(frame[::2], shape[1])]).astype(int)
    )
    placed = functional.interpolate(masks[None], (bottom - top, right - left), mode="bilinear")[0]
    whole = functional.pad(placed, (left, shape[1] - right, top, shape[0] - bottom))
    # Steepened, so that a doubtful area is in or out, and not see-through.
    return (255 * (3 * whole - 1).clamp(0, 1)).round().to(torch.uint8)
