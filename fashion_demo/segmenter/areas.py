"""The connected areas of one mask: which are other items, and which are specks."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from scipy.cluster import hierarchy
from torch import Tensor

_SEPARATE, _SPECK = 0.2, 0.1  # against the mask's largest area
_NECK = 0.15  # the thinnest part of one item, against its thickest
_IN_PARTS = ("jewellery", "accessories", "sunglasses")


def separated(mask: Tensor, type_: str) -> Tensor:
    """Large areas that barely touch are separate items, however alike they look. Shoes go in twos."""
    depths = ndimage.distance_transform_edt(mask.numpy() > 0.5)
    owners, sizes = _areas(depths > _NECK * depths.max())
    large = np.flatnonzero(sizes > _SEPARATE * sizes.max())
    count = math.ceil(len(large) / 2) if type_ == "shoes" else len(large)
    if count < 2 or type_ in _IN_PARTS:
        return mask[None]
    items = hierarchy.fclusterdata(ndimage.center_of_mass(depths, owners, large), count, "maxclust", method="ward")
    nearest = _nearest(owners, np.isin(owners, large))
    return mask * torch.from_numpy(np.array([np.isin(nearest, large[items == item]) for item in np.unique(items)]))


def without_specks(mask: Tensor) -> Tensor:
    owners, sizes = _areas(mask.numpy() > 0.5)
    if (large := sizes >= _SPECK * sizes.max())[1:].all():
        return mask
    return mask * torch.from_numpy(large[_nearest(owners, owners > 0)])


def _areas(inside: NDArray[np.bool_]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Each pixel's connected area, or 0, and each area's size."""
    owners, _ = ndimage.label(inside)
    return owners, np.bincount(owners.ravel(), owners.ravel() > 0).astype(np.int64)


def _nearest(owners: NDArray[np.int32], known: NDArray[np.bool_]) -> NDArray[np.int32]:
    return owners[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]
