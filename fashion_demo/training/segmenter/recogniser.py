"""Training the segmenter's second look, on the cut-outs that its decoder makes."""

import math
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fashion_demo.encoders.features import Cutout
from fashion_demo.photos import Photo, load_photo
from fashion_demo.segmenter.cutouts import given_cutout, whole_photo
from fashion_demo.segmenter.parts import Parts
from fashion_demo.segmenter.recogniser import CLASSES, JUMPSUIT, Prompts, Recogniser, Sighting, sighting
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.probes import fit_probe
from fashion_demo.training.progress import in_parallel
from fashion_demo.training.segmenter.backdrops import drawn_backdrop
from fashion_demo.training.segmenter.data import Example
from fashion_demo.training.segmenter.scenes import ground_of

_NAMES = {
    "accessories": "a belt, gloves, a wallet, a card holder, a tie, a hair clip, a make-up pouch, a headband, socks",
    "all-body": "a dress, a short dress, a long dress, a dress being worn, a girl's dress, a sundress, a shirt dress",
    JUMPSUIT: "a jumpsuit, a playsuit, dungarees",
    "bags": "a handbag, a tote bag, a clutch bag, a backpack",
    "bottoms": "trousers, jeans, leggings, shorts, a skirt",
    "hats": "a hat, a cap, a beanie",
    "jewellery": "earrings, a necklace, a bracelet, a ring, a watch",
    "outerwear": "a coat, a trench coat, a jacket, a blazer, a puffer jacket",
    "scarves": "a scarf, a silk scarf",
    "shoes": "shoes, boots, sandals, sneakers",
    "sunglasses": "sunglasses, glasses",
    "tops": "a t-shirt, a shirt, a blouse, a sweater, a cardigan, a hoodie, a tank top, a long-sleeved top, "
    "a sweatshirt, a long-sleeved t-shirt, a button-up shirt, a polo shirt, a knitted pullover",
    None: "an animal, a cat, a dog, a bird, a horse, a face, a landscape, the sky, the sea, a building, a street, "
    "a room, a wall, a brick wall, a shop window, a car, a bicycle, a boat, an aircraft, food, fruit, a drink, a cup, "
    "a bottle, a plant, a flower, a tree, grass, stones, furniture, a chair, a lamp, a clock, a book, a phone, "
    "a computer, "
    "a camera, a tool, a toy, a ball, coins, a page of text, a chart, a screenshot, a map, a logo, a microscope image, "
    "outer space, a bare floor, floor tiles, wooden boards, a carpet, an empty bed, a blurred background, "
    "an empty background, a blank picture, a colour gradient, an abstract pattern, random noise",
}
PROMPTS: Prompts = {name: class_ for class_, names in _NAMES.items() for name in names.split(", ")}

_TEMPLATES = ("a photo of {}", "{} on a white background")
_SMALLEST = 0.002  # of a photo, for a worn item
_EVERY = 10  # so many photos, one is also read whole
_MOST_FOR_GROUNDS = 2000  # photos


class Labelled(NamedTuple):
    seen: Sighting
    labels: Tensor


def fit_recogniser(segmenter: Segmenter, train: Sequence[Example], valid: Sequence[Example]) -> None:
    recogniser, encoder = segmenter.model.recogniser, segmenter.extractor.encoder
    vectors = torch.stack([encoder.texts([template.format(name) for name in PROMPTS]) for template in _TEMPLATES])
    recogniser.prototypes.copy_(nn.functional.normalize(vectors.float().sum(dim=0), dim=1))
    seen, held = _labelled(segmenter, train), _labelled(segmenter, valid or train)
    _fit_types(recogniser, seen, held)
    _fit_trust(recogniser, held)
    _fit_grounds(recogniser, _grounds(segmenter, train, seen), _grounds(segmenter, valid or train, held))


def _fit_types(recogniser: Recogniser, train: Labelled, valid: Labelled) -> None:
    pooled, counts = train.seen.pooled, train.labels.bincount(minlength=len(CLASSES))
    # A class that the data lacks keeps SigLIP's own reading; the probe must not learn to rule it out.
    offsets = recogniser.prior(pooled).masked_fill(counts == 0, -1e4)

    def likelihood() -> float:
        logits = recogniser.prior(valid.seen.pooled) + recogniser.probe(valid.seen.pooled)
        return float(_likelihood(logits.softmax(dim=1), valid.labels))

    recogniser.probe.standardise.fit(pooled)
    weights = counts[train.labels] ** -0.2
    fit_probe(recogniser.probe, pooled, train.labels, likelihood, offsets, (0.03, 0.01, 0.003), weights=weights)


def _fit_trust(recogniser: Recogniser, valid: Labelled) -> None:
    """On `valid`, because the decoder is too sure of the photos that it learnt from."""
    trust = recogniser.trust.requires_grad_()
    nn.init.zeros_(trust.weight)
    nn.init.zeros_(trust.bias)
    optimizer = torch.optim.LBFGS(trust.parameters(), line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        value = 1e-3 * trust.weight.square().sum() - _likelihood(recogniser(valid.seen), valid.labels)
        value.backward()
        return value

    optimizer.step(loss)
    trust.requires_grad_(False)


def _fit_grounds(recogniser: Recogniser, train: tuple[Tensor, Tensor], valid: tuple[Tensor, Tensor]) -> None:
    probe = recogniser.ground_probe
    probe.standardise.fit(train[0])
    fit_probe(probe, *train, lambda: float(_likelihood(probe(valid[0]).softmax(dim=1), valid[1])), 0, (0.1, 0.03, 0.01))


def _likelihood(chances: Tensor, labels: Tensor) -> Tensor:
    """With a floor, since a few labels are wrong."""
    return chances.gather(1, labels[:, None]).add(0.01).log().mean()


def _labelled(segmenter: Segmenter, examples: Sequence[Example]) -> Labelled:
    def rows(chunk: Sequence[Example]) -> list[tuple[Sighting, int]]:
        photos = [load_photo(example.image) for example in chunk]
        found = [
            (Cutout(photo, mask.numpy()), types, parts.worn, label)
            for example, photo, parts in zip(chunk, photos, segmenter.parts(photos), strict=True)
            for mask, types, label in zip(parts.masks, parts.types, _labels(example, photo, parts), strict=False)
            if label is not None
        ]
        features = segmenter.extractor([cutout for cutout, *_ in found])
        return [
            (sighting(cutout, own.pooled, types, worn), label)
            for own, (cutout, types, worn, label) in zip(features, found, strict=True)
        ]

    chunks = in_parallel(rows, list(batched(examples, 16, strict=False)), "Cutting out")
    seen, labels = zip(*(row for chunk in chunks for row in chunk), strict=True)
    return Labelled(Sighting(*map(torch.cat, zip(*seen, strict=True))), torch.tensor(labels))


def _labels(example: Example, photo: Photo, parts: Parts) -> list[int | None]:
    """A catalogue photo's main item has its type, and each item found on a person has the type that it covers."""
    if example.type:
        return [CLASSES.index(JUMPSUIT if example.kind == JUMPSUIT else example.type)]
    if not (scene := example.open()).types:
        return []
    truths = [given_cutout(photo, np.asarray(scene.instances) == n + 1).mask > 0 for n in range(len(scene.types))]
    masks = parts.masks.flatten(1) / 255
    overlaps, covered = (masks @ torch.tensor(np.array(truths)).flatten(1).float().T).max(dim=1)
    sure = overlaps > (masks.sum(dim=1) / 2).clamp(min=_SMALLEST * masks.shape[1])
    return [scene.types[n] if ok else None for n, ok in zip(covered, sure, strict=True)]


def _grounds(segmenter: Segmenter, examples: Sequence[Example], items: Labelled) -> tuple[Tensor, Tensor]:
    """Pooled vectors, and 1 for those of bare ground: real and drawn, whole and as the decoder cuts it."""
    examples = examples[:: math.ceil(len(examples) / _MOST_FOR_GROUNDS)]

    def rows(number: int) -> list[tuple[Tensor, int]]:
        example, rng = examples[number], np.random.default_rng(number)
        cutouts = [(whole_photo(load_photo(example.image)), 0)] * (number % _EVERY == 0)
        real = ground_of(example.open(), rng) if example.mask and not example.worn else None
        drawn = None if number % (2 * _EVERY) else drawn_backdrop((270, 360), rng)
        for ground in filter(None, (real, drawn)):
            (parts,) = segmenter.parts([photo := load_photo(ground)])
            cutouts += [(whole_photo(photo), 1), *((Cutout(photo, mask.numpy()), 1) for mask in parts.masks[:1])]
        return [(segmenter.extractor([cutout])[0].pooled, label) for cutout, label in cutouts]

    found = [row for own in in_parallel(rows, range(len(examples)), "Reading bare grounds") for row in own]
    pooled, labels = zip(*found, strict=True)
    return torch.cat([torch.stack(pooled), items.seen.pooled]), torch.cat([torch.tensor(labels), 0 * items.labels])
