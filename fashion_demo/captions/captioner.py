"""From a dress's features to captions that agree with each other and with its labels."""

import re
from dataclasses import dataclass, field
from functools import partial

import torch

from fashion_demo.backbone.features import PhotoFeatures
from fashion_demo.backbone.framing import Map
from fashion_demo.captions import rules
from fashion_demo.captions.looks import NO_LOOK, look_of_labels, look_probabilities
from fashion_demo.captions.model import CaptionModel
from fashion_demo.captions.network import Network, Scene, overview
from fashion_demo.captions.search import Draft, Tokens, beam_search, by_consensus
from fashion_demo.captions.vocabulary import sentence

_ALTERNATIVES = 3
_BEAMS = 8
_SLEEVES_OUT_OF_SEASON = {"summer": ("long",), "winter": ("none", "short")}


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[str]  # the words of `text`, in lower case and without punctuation
    heatmaps: Map = field(repr=False)  # (words, rows, columns): each covers the whole photo and sums to 1
    alternatives: list[str]


@dataclass(frozen=True)
class Caption:
    occasion: str
    style: str
    season: str | None
    looks: dict[str, float]  # probabilities
    style_caption: Sentence
    attribute_caption: Sentence
    baseline_caption: Sentence | None = None

    @property
    def name(self) -> str:
        """What the style caption calls the dress, such as "sleeveless navy lace dress"."""
        named = re.match(r"this (.*?dress)\b", self.style_caption.text.lower())
        return named[1] if named else "dress"

    def summary(self) -> dict[str, str | None]:
        labels = {"occasion": self.occasion, "style": self.style, "season": self.season}
        return labels | {"style_caption": self.style_caption.text, "attribute_caption": self.attribute_caption.text}


def write(network: Network, scene: Scene, known: rules.Claims | None = None, width: int = _BEAMS) -> list[Draft]:
    """Captions of one photo, best first, that contradict nothing in `known` and name its look if it has one."""
    look = (known or {}).get("look")

    def may_end(tokens: Tokens) -> bool:
        return rules.may_end(tokens) and (look is None or ("look", look) in rules.claims(tokens))

    may_follow = partial(rules.may_follow, known=known or {})
    return by_consensus(beam_search(network.decoder, network.vocabulary, scene, may_follow, may_end, width))


@torch.no_grad()
def caption(model: CaptionModel, photo: PhotoFeatures, baseline: bool = False) -> Caption:
    inputs = photo.regions[None], photo.pooled[None], model.garment(photo.regions[None])
    dress = overview(*inputs)
    chances = {
        name: dict(zip(values, model.labels[name](dress)[0].softmax(dim=0).tolist(), strict=True))
        for name, values in model.config.labels.items()
    }
    attributes = write(model.attributes, model.attributes.encoder(*inputs))
    seen = dict(rules.claims(attributes[0].tokens))
    chances["season"] = _possible_seasons(chances["season"], seen.get("sleeves"))
    likeliest = {name: max(values, key=values.__getitem__) for name, values in chances.items()}
    occasion, style, season = (likeliest[name] for name in ("occasion", "style", "season"))
    labels = {"occasion": occasion, "style": style, "season": None if season == NO_LOOK else season}

    scene = model.transfer.encoder(*inputs)
    if "look" in chances:  # a team's own captions have their own looks, which the labels say nothing about
        looks, styles = chances["look"], write(model.transfer, scene, seen)
    else:
        looks = look_probabilities(chances)
        shade = {"shade": likeliest["shade"]} if "shade" in likeliest else {}
        styles = write(model.transfer, scene, seen | labels | shade | {"look": look_of_labels(labels)})
    unaided = _sentence(write(model.baseline, model.baseline.encoder(*inputs)), photo) if baseline else None
    return Caption(
        occasion, style, labels["season"], looks, _sentence(styles, photo), _sentence(attributes, photo), unaided
    )


def _possible_seasons(chances: dict[str, float], sleeves: str | None) -> dict[str, float]:
    """A season that the attribute caption's sleeves rule out gives its chance to no season."""
    kept = {name: 0.0 if sleeves in _SLEEVES_OUT_OF_SEASON.get(name, ()) else p for name, p in chances.items()}
    return kept | {NO_LOOK: kept.get(NO_LOOK, 0.0) + sum(chances.values()) - sum(kept.values())}


def _sentence(drafts: list[Draft], photo: PhotoFeatures) -> Sentence:
    best, *others = drafts
    words = [index for index, token in enumerate(best.tokens) if token != ","]
    return Sentence(
        sentence(best.tokens),
        [best.tokens[index] for index in words],
        photo.to_maps(torch.stack(best.attention)[words]),
        [sentence(draft.tokens) for draft in others[:_ALTERNATIVES]],
    )
