"""Finding the clothes in a photo."""

import copy
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fashion_demo.encoders.base import to_pixels
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.factory import frozen_encoder
from fashion_demo.encoders.features import Cutout, FeatureExtractor
from fashion_demo.encoders.frames import Frame
from fashion_demo.errors import InputError
from fashion_demo.photos import Photo
from fashion_demo.segmenter.cutouts import mask_shape, whole_photo
from fashion_demo.segmenter.decoder import Decoded
from fashion_demo.segmenter.model import SegmenterModel
from fashion_demo.segmenter.parts import VERSION, Parts, find_parts
from fashion_demo.segmenter.recogniser import Recognition
from fashion_demo.segmenter.views import View
from fashion_demo.taxonomy import GARMENTS, TYPES

_FILLS_THE_PHOTO = 0.1  # the share of it within a single item's frame; a smaller one gets a closer look
_DOUBT, _REFUSAL = 0.02, 0.5  # probabilities of no clothing: in a cut-out, and then in the whole photo
_SMALLEST, _CONFIDENCE = 0.0015, 0.8  # of a split photo's items: the share of the photo, and the mean level of the mask
_SLIVER = 0.05  # of all that is worn
_NO_OPINION = torch.zeros(len(TYPES))


class Found(NamedTuple):
    cutout: Cutout
    recognition: Recognition


class Segmenter:
    def __init__(self, model: SegmenterModel, cache: FeatureCache) -> None:
        self.model = model
        self.cache = cache
        self.encoder = frozen_encoder(model.config.encoder)
        self.extractor = FeatureExtractor(model.config.recogniser_encoder, cache)
        weights = b"".join(
            weight.detach().half().contiguous().numpy().tobytes() for weight in model.decoder.parameters()
        )
        self._key = repr(
            (VERSION, model.config.encoder, model.config.views, self.encoder.dtype, sha256(weights).hexdigest())
        )

    def using(self, extractor: FeatureExtractor) -> Segmenter:
        """One SigLIP gives nearly the same pooled vector at any grid, so another model's pass can serve here."""
        other = copy.copy(self)
        if extractor.encoder is self.extractor.encoder:
            other.extractor = extractor
        return other

    def parts(self, photos: Sequence[Photo]) -> list[Parts]:
        known = {photo: Parts(**stored) for photo in photos if (stored := self.cache.get(photo.digest, self._key))}
        views = self.model.config.views
        if new := [photo for photo in dict.fromkeys(photos) if photo not in known]:
            for photo, parts in zip(new, self._look(new, views.whole()), strict=True):
                if len(parts.masks):
                    clothes = Frame.around(parts.masks.amax(dim=0).float().numpy())
                    if parts.worn or len(parts.masks) > 1 or clothes.width * clothes.height < _FILLS_THE_PHOTO:
                        # The closer view may leave out the wearer's head.
                        (closer,) = self._look([photo], views.close(clothes, photo.image.size), bool(parts.worn))
                        parts = closer if len(closer.masks) else parts
                known[photo] = parts
                self.cache.put(photo.digest, self._key, parts._asdict())
        return [known[photo] for photo in photos]

    def main(self, photo: Photo, parts: Parts) -> Found:
        """The item that the photo is of. Raises `InputError` if it shows no clothes."""
        found = self._found(photo, parts, 1)
        if found and found[0].recognition.no_clothes < _DOUBT:
            return found[0]
        whole = self.recognise(whole_photo(photo))
        if whole.recognition.no_clothes > _REFUSAL:
            raise InputError(
                f"{photo.name} seems to show {whole.recognition.name}, and no clothes. If it does, give its type."
            )
        return found[0] if found and found[0].recognition.no_clothes < _REFUSAL else whole

    def of_type(self, photo: Photo, parts: Parts, type_: str) -> Found:
        """The item of this type, or the most like one. A photo in which nothing was found is taken whole."""
        try:
            main = self.main(photo, parts)
        except InputError:
            return (self._found(photo, parts, 1) or [self.recognise(whole_photo(photo))])[0]
        if main.recognition.type == type_ or len(parts.masks) < 2:
            return main
        found = self._found(photo, parts)
        if matches := [own for own in found if own.recognition.type == type_]:
            return matches[0]
        # It may be one item that was taken for several, as a dress is for a top and a skirt.
        joined = Cutout(photo, parts.masks[:2].sum(dim=0).clamp(max=255).to(torch.uint8).numpy())
        rivals = [*found, self.recognise(joined)]
        return max(rivals, key=lambda own: own.recognition.types[type_] * np.sqrt(own.cutout.mask.sum()))

    def dress(self, photo: Photo) -> Found:
        return self.of_type(photo, self.parts([photo])[0], "all-body")

    def split(self, photo: Photo) -> list[Found]:
        """Every item, the main one first."""
        (parts,) = self.parts([photo])
        levels = parts.masks.flatten(1).float() / 255
        sure = (levels.mean(dim=1) > _SMALLEST) & (levels.square().sum(dim=1) > _CONFIDENCE * levels.sum(dim=1))
        sure[:1] = True
        others = self._found(photo, Parts(parts.masks[sure], parts.types[sure], parts.worn))[1:]
        main = self.main(photo, parts)
        if not parts.worn:
            return [main, *(own for own in others if own.recognition.no_clothes < 1 - _DOUBT)]
        return _without_scraps([main, *others])

    def recognise(self, cutout: Cutout, first_opinion: Tensor = _NO_OPINION, worn: bool = False) -> Found:
        (features,) = self.extractor([cutout])
        return Found(
            cutout, self.model.recogniser.recognise(cutout, features.pooled, first_opinion, torch.tensor(worn))
        )

    def encode_ahead(self, photos: Sequence[Photo], parts: Sequence[Parts]) -> None:
        """Encode the photos' main items in one batch, which is quicker than each in its turn."""
        self.extractor(
            [Cutout(photo, own.masks[0].numpy()) for photo, own in zip(photos, parts, strict=True) if len(own.masks)]
        )

    def _found(self, photo: Photo, parts: Parts, count: int | None = None) -> list[Found]:
        cutouts = [Cutout(photo, mask.numpy()) for mask in parts.masks[:count]]
        return [
            Found(cutout, self.model.recogniser.recognise(cutout, features.pooled, types, parts.worn))
            for cutout, features, types in zip(cutouts, self.extractor(cutouts), parts.types, strict=False)
        ]

    @torch.no_grad()
    def _look(self, photos: Sequence[Photo], view: View, worn: bool = False) -> list[Parts]:
        regions = self.encoder.photos(
            to_pixels([view.crop(own.image, self.encoder.config.patch) for own in photos])
        ).regions
        with torch.autocast("cpu", torch.bfloat16, enabled=self.encoder.dtype == torch.bfloat16):
            decoded = self.model.decoder(regions.float(), to_pixels([view.crop(own.image) for own in photos]))
        each = zip(photos, zip(*decoded, strict=True), strict=True)
        return [find_parts(Decoded(*own), view.frame, mask_shape(photo), worn) for photo, own in each]


def _without_scraps(worn: Sequence[Found]) -> list[Found]:
    """A second item of one type is a scrap of the first, and a sliver of a garment shows too little to style."""
    areas = {own.cutout: int(own.cutout.mask.sum()) for own in worn}
    largest = {own.recognition.type: own.cutout for own in sorted(worn, key=lambda own: areas[own.cutout])}
    least = _SLIVER * sum(areas.values())
    kept = [cutout for type_, cutout in largest.items() if type_ not in GARMENTS or areas[cutout] >= least]
    return [own for own in worn if own.cutout in kept]
