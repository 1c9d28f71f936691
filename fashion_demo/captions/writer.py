"""From a dress's cut-out to its labels and captions."""

import re
from dataclasses import dataclass, field

import torch
from torch import Tensor

from fashion_demo.captions.captioners.base import Captioner
from fashion_demo.captions.looks import NO_LOOK, look_of_caption
from fashion_demo.captions.model import CaptionModel, label_features
from fashion_demo.captions.search import Draft, beam_search, by_consensus
from fashion_demo.captions.vocabulary import sentence
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.features import Cutout, FeatureExtractor, Features, Inputs
from fashion_demo.encoders.frames import Map
from fashion_demo.errors import InputError

_ALTERNATIVES = 3
_BEAMS = 6
_INSISTENCE = 0.5, 1.25, 2.0, 3.0  # the look is given more weight only where the dress pulls against it
_WORD_BONUS = 1.0  # for a list of details; a sentence for a look is long enough, and would only repeat itself
_IN_SEASON = 0.25  # the probability of the summer or winter look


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
    look: str  # the one that the style caption is for
    name: str  # such as "navy lace dress"
    style_caption: Sentence
    attribute_caption: Sentence
    baseline_caption: Sentence | None = None

    def summary(self) -> dict[str, str | None]:
        labels = {"occasion": self.occasion, "style": self.style, "season": self.season}
        return labels | {"style_caption": self.style_caption.text, "attribute_caption": self.attribute_caption.text}


@torch.no_grad()
def write(captioner: Captioner, inputs: Inputs, hints: Tensor, look: int = 0, insistence: float = 0) -> list[Draft]:
    """Captions of one photo, best first."""
    bonus = 0.0 if captioner.config.looks else _WORD_BONUS
    looks = torch.tensor([look])
    context = captioner.insist(captioner.context(inputs, hints, looks), looks, insistence)
    return by_consensus(beam_search(captioner, context, _BEAMS), bonus)


class Writer:
    def __init__(self, model: CaptionModel, cache: FeatureCache) -> None:
        self.model, config = model, model.config
        self.extractor = FeatureExtractor(config.label_encoder, cache)
        self._extractors = {
            captioner: FeatureExtractor(config.encoder, cache, captioner.tuned, f"{model.revision} {number}")
            for number, captioner in enumerate((model.attributes, model.transfer, model.baseline))
        }

    def check_look(self, look: object) -> str | None:
        if look is None:
            return None
        if not self.model.config.styles.looks:
            raise InputError("This caption model cannot be asked for a look. Train it again with this release.")
        if (name := str(look).strip().lower()) not in self.model.config.looks:
            raise InputError(f"“{look}” is not a look. Use one of: {', '.join(self.model.config.looks)}.")
        return name

    @torch.no_grad()
    def caption(self, cutout: Cutout, baseline: bool = False, look: str | None = None) -> Caption:
        model, config = self.model, self.model.config
        known = {self.extractor.key: self.extractor([cutout])[0]}
        labelled = label_features(Inputs.of([known[self.extractor.key]]))
        hints = model.hints(labelled)
        chances = {
            name: dict(zip(config.labels[name], own[0].tolist(), strict=True))
            for name, own in model.chances(labelled).items()
        }
        likeliest = {name: max(values, key=values.__getitem__) for name, values in chances.items()}
        # The chart and the caption's look come from one place: the probe, or else the captioner's own drafts.
        look = look or (likeliest["look"] if config.styles.looks else None)

        def drafts(captioner: Captioner) -> tuple[list[Draft], Features]:
            if (extractor := self._extractors[captioner]).key not in known:
                known[extractor.key] = extractor([cutout])[0]
            number = list(config.looks).index(look) + 1 if look and captioner.config.looks else 0
            for insistence in _INSISTENCE:
                found = write(captioner, Inputs.of([known[extractor.key]]), hints, number, insistence)
                if not number or look_of_caption(" ".join(found[0].tokens), config.looks) == look:
                    break
            return found, known[extractor.key]

        styles = drafts(model.transfer)
        looks = chances["look"] if look else self._looks_of(styles[0])
        look = look or look_of_caption(" ".join(styles[0][0].tokens), config.looks)
        written = _sentence(*styles)
        season = max(("summer", "winter"), key=lambda name: looks.get(name, 0))
        return Caption(
            likeliest["occasion"],
            likeliest["style"],
            season if looks.get(season, 0) >= _IN_SEASON else None,
            looks,
            look,
            _name(written.text, likeliest),
            written,
            _sentence(*drafts(model.attributes)),
            _sentence(*drafts(model.baseline)) if baseline else None,
        )

    def _looks_of(self, drafts: list[Draft]) -> dict[str, float]:
        looks = dict.fromkeys([*self.model.config.looks, NO_LOOK], 0.0)
        for draft, weight in zip(
            drafts, torch.tensor([d.log_probability for d in drafts]).softmax(0).tolist(), strict=True
        ):
            looks[look_of_caption(" ".join(draft.tokens), self.model.config.looks)] += weight
        return looks


def _sentence(drafts: list[Draft], features: Features) -> Sentence:
    best, *others = drafts
    words = [index for index, token in enumerate(best.tokens) if token != ","]
    return Sentence(
        sentence(best.tokens),
        [best.tokens[index] for index in words],
        features.to_maps(torch.stack(best.attention)[words]),
        [sentence(draft.tokens) for draft in others[:_ALTERNATIVES]],
    )


def _name(text: str, labels: dict[str, str]) -> str:
    if named := re.search(r"\bthis ((?:[\w-]+ ){0,5}?(?:dress|gown))\b", text.lower()):
        return named[1]
    return f"{labels['colour'].replace('-', ' ')} dress" if "colour" in labels else "dress"
