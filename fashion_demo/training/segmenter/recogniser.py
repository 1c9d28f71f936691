"""Training the segmenter's second look, on the cut-outs that its decoder makes."""

from collections.abc import Sequence
from itertools import batched, product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fashion_demo.encoders.features import Cutout
from fashion_demo.photos import load_photo
from fashion_demo.segmenter.cutouts import given_cutout
from fashion_demo.segmenter.recogniser import CLASSES, JUMPSUIT, Prompts
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.probes import fit_probe
from fashion_demo.training.progress import in_parallel
from fashion_demo.training.segmenter.data import Example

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


class Labelled(NamedTuple):
    pooled: Tensor
    first_opinions: Tensor
    worn: Tensor
    labels: Tensor


def fit_recogniser(segmenter: Segmenter, train: Sequence[Example], valid: Sequence[Example]) -> None:
    recogniser, encoder = segmenter.model.recogniser, segmenter.extractor.encoder
    vectors = torch.stack([encoder.texts([template.format(name) for name in PROMPTS]) for template in _TEMPLATES])
    recogniser.prototypes.copy_(nn.functional.normalize(vectors.float().sum(dim=0), dim=1))
    seen, held = _labelled(segmenter, train), _labelled(segmenter, valid or train)
    # A class that the data lacks keeps SigLIP's own reading; the probe must not learn to rule it out.
    offsets = recogniser.prior(seen.pooled).masked_fill(seen.labels.bincount(minlength=len(CLASSES)) == 0, -1e4)

    def likelihood() -> float:
        return float(recogniser(*held[:3]).gather(1, held.labels[:, None]).add(0.01).log().mean())

    recogniser.probe.standardise.fit(seen.pooled)
    fit_probe(
        recogniser.probe,
        seen.pooled,
        seen.labels,
        likelihood,
        offsets,
        (0.03, 0.01, 0.003),
        weights=seen.labels.bincount()[seen.labels] ** -0.2,
    )

    # Chosen on `valid`, because the decoder is too sure of the photos that it learnt from.
    def with_weights(weights: tuple[float, ...]) -> float:
        recogniser.decoder_weight.copy_(torch.tensor(weights))
        return likelihood()

    with_weights(max(product((0.0, 0.15, 0.3, 0.5, 0.75, 1.0), repeat=2), key=with_weights))


def _labelled(segmenter: Segmenter, examples: Sequence[Example]) -> Labelled:
    """A catalogue photo's main item with its type, and each item found on a person with the type that it covers."""

    def rows(chunk: Sequence[Example]) -> list[tuple[Tensor, ...]]:
        photos, found = [load_photo(example.image) for example in chunk], []
        for example, photo, parts in zip(chunk, photos, segmenter.parts(photos), strict=True):
            labels = [CLASSES.index(example.kind if example.kind == JUMPSUIT else example.type)] if example.type else []
            if example.worn and (scene := example.open()).types:
                truths = [
                    given_cutout(photo, np.asarray(scene.instances) == n + 1).mask > 0 for n in range(len(scene.types))
                ]
                overlaps = parts.masks.flatten(1).float() / 255 @ torch.tensor(np.array(truths)).flatten(1).float().T
                sure = overlaps.amax(dim=1) > (parts.masks.flatten(1).sum(dim=1) / 510).clamp(
                    min=_SMALLEST * truths[0].size
                )
                labels = [scene.types[n] if ok else -1 for n, ok in zip(overlaps.argmax(dim=1), sure, strict=True)]
            each = zip(parts.masks, parts.types, labels, strict=False)
            found += [
                (Cutout(photo, mask.numpy()), types, parts.worn, label) for mask, types, label in each if label >= 0
            ]
        features = segmenter.extractor([cutout for cutout, *_ in found])
        return [
            (own.pooled, types, worn, torch.tensor(n)) for own, (_, types, worn, n) in zip(features, found, strict=True)
        ]

    chunks = in_parallel(rows, list(batched(examples, 16, strict=False)), "Cutting out")
    return Labelled(*map(torch.stack, zip(*(row for chunk in chunks for row in chunk), strict=True)))
