"""From the decoder's cells and kernels to a mask for each item."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from fashion_demo.encoders.frames import Frame
from fashion_demo.segmenter.decoder import GROUND, PERSON, Decoded
from fashion_demo.taxonomy import TYPES

_MOST = 16
_SAME_ITEM = 0.6  # the Dice overlap between two cells' masks
_NOBODYS = -2.5  # the logit that a pixel needs, to go to any item
_OWN_SHARE = 0.4  # of its mask that an item must win from the others; with less it is a second copy of one
_WEARER_SHARE = 0.03  # skin and hair, against the area of the clothes
_SEPARATE = 0.2  # of the largest area of one mask
_PAIRED = torch.tensor([TYPES.index(type_) for type_ in ("shoes", "jewellery", "accessories")])
_SMALLEST = 0.012  # against the largest item


class Parts(NamedTuple):
    """The items that a photo seems to show, the main one first."""

    masks: Tensor  # (items, rows, columns) over the whole photo, 0 to 255
    types: Tensor  # (items, types): log-probabilities
    worn: Tensor  # whether someone is wearing them


def find_parts(decoded: Decoded, frame: Frame, shape: tuple[int, int]) -> Parts:
    """`decoded` is of one photo's `frame`, without the batch's dimension. The masks get this `shape`."""
    classes, kernels = decoded.classes.softmax(dim=0).flatten(1), decoded.kernels.flatten(1)
    clothes = decoded.clothes.sigmoid()
    covered = functional.avg_pool2d(clothes[None], 4).flatten() * classes[:GROUND].sum(dim=0)
    worn = classes[PERSON].sum() > _WEARER_SHARE * covered.sum()
    members = _group(kernels, functional.avg_pool2d(decoded.embeddings, 2).flatten(1), covered)
    if not len(members):
        return Parts(torch.zeros(0, *shape, dtype=torch.uint8), torch.zeros(0, GROUND), worn)

    logits = torch.einsum("ic,ec,ehw->ihw", functional.normalize(members, p=1), kernels, decoded.embeddings)
    logits = functional.interpolate(logits[None], scale_factor=2.0, mode="bilinear")[0]
    won = (_shares(logits) * clothes).sum(dim=(1, 2))
    kept = (won >= _OWN_SHARE * (logits.sigmoid() * clothes).sum(dim=(1, 2))) & (won > _SMALLEST * won.max())
    kept[won.argmax()] = True
    masks = _shares(logits[kept]) * clothes

    cells = functional.avg_pool2d(masks, 4).flatten(1)
    if not worn:
        paired = torch.isin((cells @ classes[:GROUND].T).argmax(dim=1), _PAIRED)
        masks = torch.cat([mask[None] if pair else _connected(mask) for mask, pair in zip(masks, paired, strict=True)])
        cells = functional.avg_pool2d(masks, 4).flatten(1)
    else:  # someone's two sleeves, or two shoes, are one item however far apart they are
        same = functional.one_hot((cells @ classes[:GROUND].T).argmax(dim=1).unique(return_inverse=True)[1]).T.float()
        masks, cells = torch.einsum("gi,ihw->ghw", same, masks), same @ cells
    types = functional.normalize(cells @ classes[:GROUND].T, p=1).clamp(min=1e-4).log()
    order = (cells @ (decoded.main.flatten() + covered.log()).softmax(dim=0)).argsort(descending=True)
    masks = _over_photo(masks[order], frame, shape)
    visible = masks.flatten(1).amax(dim=1) > 127
    return Parts(masks[visible], types[order][visible], worn)


def _group(kernels: Tensor, embeddings: Tensor, covered: Tensor) -> Tensor:
    """(items, cells): the weight of each cell in each item. Cells whose kernels give one mask are of one item."""
    (seeds,) = (covered > 0.4).nonzero().T
    masks = (kernels[:, seeds].T @ embeddings[:, seeds]).sigmoid()
    overlaps = masks @ masks.T
    same = (2 * overlaps / (overlaps.diagonal() + overlaps.diagonal()[:, None] + 1e-6) > _SAME_ITEM).float()
    same.fill_diagonal_(1)
    free, groups = covered[seeds], torch.zeros(_MOST, len(covered))
    for group in groups:
        if not free.any():
            break
        chosen = same[((same @ free) * free).argmax()]
        group[seeds], free = chosen * free, (1 - chosen) * free
    return groups[groups.sum(dim=1) > 0.7]


def _connected(mask: Tensor) -> Tensor:
    """Large areas that do not touch are separate items, however alike they look."""
    areas, _ = ndimage.label(mask.numpy() > 0.5)
    sizes = np.bincount(areas.ravel(), minlength=2)[1:]
    if len(large := 1 + np.flatnonzero(sizes > _SEPARATE * sizes.max())) < 2:
        return mask[None]
    nearest = ndimage.distance_transform_edt(~np.isin(areas, large), return_distances=False, return_indices=True)
    return mask * torch.from_numpy(areas[tuple(nearest)] == large[:, None, None])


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
