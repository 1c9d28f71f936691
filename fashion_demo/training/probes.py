"""Fitting the probes that checkpoints carry: where the piece is, what type it is, and a dress's labels."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.probes import GarmentProbe, LabelProbe
from fashion_demo.outfits.recogniser import Recogniser, Sights
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.features import Photos
from fashion_demo.training.loop import Schedule, fit, on_device

_NAMES = {
    "accessories": "a belt, gloves, a wallet, a card holder, a tie, a hair clip",
    "all-body": "a dress, a short dress, a long dress, a dress being worn, a girl's dress, a sundress, a jumpsuit",
    "bags": "a handbag, a tote bag, a clutch bag, a backpack",
    "bottoms": "trousers, jeans, leggings, shorts, a skirt",
    "hats": "a hat, a cap, a beanie",
    "jewellery": "earrings, a necklace, a bracelet, a ring, a watch",
    "outerwear": "a coat, a jacket, a blazer, a puffer jacket",
    "scarves": "a scarf, a silk scarf",
    "shoes": "shoes, boots, sandals, sneakers",
    "sunglasses": "sunglasses, glasses",
    "tops": "a t-shirt, a shirt, a blouse, a sweater, a cardigan, a hoodie, a tank top, a long-sleeved top, "
    "a sweatshirt, a long-sleeved t-shirt, a button-up shirt, a polo shirt, a knitted pullover",
    None: "an animal, a face, a landscape, a building, a room, a car, food, a plant, furniture, a page of text, "
    "a chart, an empty background, random noise",
}
SIGHTS: Sights = {name: type_ for type_, names in _NAMES.items() for name in names.split(", ")}

_GARMENT_PHOTOS = 6000


class _GarmentLoss(nn.Module):
    def __init__(self, probe: GarmentProbe) -> None:
        super().__init__()
        self.probe = probe

    def forward(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self.probe(batch[0]), batch[1].float())


def fit_garment_probe(probe: GarmentProbe, train: Photos, valid: Photos, run: Path) -> None:
    chosen = torch.randperm(len(train), generator=torch.Generator().manual_seed(0))[:_GARMENT_PHOTOS]

    def validate(loss: _GarmentLoss) -> dict[str, float]:
        agree = (garment_logits(loss.probe, valid) > 0) == (valid.garment > 0.5)
        return {"regions right": float(agree.float().mean())}

    def batch(rows: Tensor) -> tuple[Tensor, Tensor]:
        return train.regions[chosen[rows]], train.garment[chosen[rows]]

    schedule = Schedule(epochs=3, batch=32, learning_rate=3e-3, weight_decay=0.05)
    fit(_GarmentLoss(probe), len(chosen), batch, validate, schedule, run / "garment probe.pt")


@torch.no_grad()
def garment_logits(probe: GarmentProbe, photos: Photos) -> Tensor:
    return torch.cat([probe(on_device(regions, probe)).cpu() for regions in photos.regions.split(128)])


def fit_recogniser(
    recogniser: Recogniser, backbone: Backbone, train: Photos, types: Tensor, valid: Photos, valid_types: Tensor
) -> None:
    prompts = ("a photo of {}", "this is {}", "{} lying on the floor", "{} on a bed", "{} for sale, second-hand")
    vectors = torch.stack([backbone.siglip.texts([prompt.format(name) for name in SIGHTS]) for prompt in prompts])
    recogniser.prototypes.copy_(nn.functional.normalize(vectors.float().sum(dim=0), dim=1))
    labels, answers = (types.repeat(len(train) // len(types)), valid_types.repeat(len(valid) // len(valid_types)))
    # A type that the catalogue lacks keeps SigLIP's own reading; the probe must not learn to rule it out.
    absent = torch.bincount(labels, minlength=len(TYPES)) == 0
    offsets = recogniser.untrained(train.pooled)[:, :-1].masked_fill(absent, -1e4)

    def validate() -> float:
        return float((recogniser(valid.pooled).argmax(dim=1) == answers).float().mean())

    fit_label_probe(recogniser.probe, train.pooled, labels, validate, offsets, penalties=(0.1, 0.03, 0.01))


def fit_label_probe(
    probe: LabelProbe,
    features: Tensor,
    labels: Tensor,
    validate: Callable[[], float],
    offsets: Tensor | float = 0.0,
    penalties: Sequence[float] = (1.0, 0.5, 0.25),
    prior: Tensor | float = 0.0,
    worth: Tensor | float = 1.0,
) -> None:
    """Logistic regression on top of `offsets`, with the penalty that `validate` likes best.

    The penalty pulls the weights towards `prior`. A row weighs its `worth` times the square root of its class's rarity.
    """
    probe.standardise.fit(features)
    inputs = probe.standardise(features.float())
    weights = worth * torch.bincount(labels)[labels] ** -0.5
    nn.init.zeros_(probe.linear.weight)
    nn.init.zeros_(probe.linear.bias)
    tried = []
    for penalty in penalties:
        optimizer = torch.optim.LBFGS(probe.parameters(), max_iter=60, line_search_fn="strong_wolfe")

        def loss(penalty: float = penalty) -> Tensor:
            probe.zero_grad()
            misses = nn.functional.cross_entropy(probe.linear(inputs) + offsets, labels, reduction="none")
            size = penalty * (probe.linear.weight - prior).square().sum() + 1e-3 * probe.linear.bias.square().sum()
            value = misses @ weights / weights.sum() + size
            value.backward()
            return value

        optimizer.step(loss)
        with torch.no_grad():
            tried.append((validate(), {name: value.clone() for name, value in probe.state_dict().items()}))
    probe.load_state_dict(max(tried, key=lambda attempt: attempt[0])[1])
