"""Measuring a caption model through the public API. A refused dress counts as an empty caption."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import sacrebleu
from PIL import Image
from sklearn.metrics import accuracy_score, f1_score

from fashion_demo.captions.looks import Looks
from fashion_demo.captions.writer import Caption
from fashion_demo.catalog import CatalogItem
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures, means
from fashion_demo.photos import PhotoSource, load_photo
from fashion_demo.stylist import Stylist
from fashion_demo.taxonomy import colour_named, colours_named
from fashion_demo.training.captions.attributes import sentences
from fashion_demo.training.captions.data import Dress
from fashion_demo.training.captions.look_metrics import LookMetrics, look_figures, measure_looks
from fashion_demo.training.features import resaved
from fashion_demo.training.progress import in_parallel

_NECK = re.compile(r"neck|collar")
_NEVER_DRESSES = ("shoes", "hats", "bottoms")
# Colours that shops do not keep apart. Black, white and grey are not interchangeable, nor are red and pink.
_FAMILIES = frozendict(
    {"navy": "blue", "light-blue": "blue", "teal": "green", "olive": "green", "burgundy": "red", "cream": "white"}
)


def evaluate_attributes(stylist: Stylist, dresses: Sequence[Dress]) -> Figures:
    """BLEU is against the first sentence as the shop wrote it."""
    captions, necks = _captions(stylist, [dress.image for dress in dresses]), []
    for dress, caption in zip(dresses, captions, strict=True):
        mask = stylist.segmenter.using(stylist.writer.extractor).dress(load_photo(dress.image)).cutout.mask
        rows = np.flatnonzero(mask.max(axis=1) > 127) / len(mask)
        for sentence in (caption.attribute_caption, caption.style_caption) if caption else ():
            peaks = (
                m.max(axis=1).argmax() / len(m)
                for w, m in zip(sentence.words, sentence.heatmaps, strict=True)
                if _NECK.search(w)
            )
            necks += [peak <= rows[0] + (rows[-1] - rows[0]) / 3 for peak in peaks]
    texts = [caption.attribute_caption.text if caption else "" for caption in captions]
    bleu = sacrebleu.corpus_bleu(
        texts, [[sentences(dress.cells["caption"])[0] for dress in dresses]], lowercase=True
    ).score
    return {"bleu": bleu} | means(neck_in_top_third=necks, dresses_refused=[not text for text in texts])


def evaluate_styles(stylist: Stylist, dresses: Sequence[Dress], looks: Looks) -> tuple[Figures, dict[str, LookMetrics]]:
    captions = _captions(stylist, [dress.image for dress in dresses], baseline=True)
    again = _captions(stylist, [resaved(load_photo(dress.image).image, 85) for dress in dresses])
    references, metrics = [str(dress.caption) for dress in dresses], {}
    for name, field in (("transfer", "style_caption"), ("baseline", "baseline_caption")):
        metrics[name] = measure_looks([getattr(own, field).text if own else "" for own in captions], references, looks)
    words = [caption.style_caption.words for caption in captions if caption]
    phrases = Counter(phrase for own in words for phrase in set(zip(own, own[1:], own[2:], own[3:], strict=False)))
    same = [bool(one and other and one.look == other.look) for one, other in zip(captions, again, strict=True) if one]
    figures = look_figures(metrics) | {"commonest_phrase": max(phrases.values(), default=0) / len(dresses)}
    return figures | means(same_look_resaved=same, dresses_refused=[own is None for own in captions]), metrics


def evaluate_labels(stylist: Stylist, dresses: Sequence[Dress]) -> Figures:
    captions = _captions(stylist, [dress.image for dress in dresses])

    def known(name: str) -> list[tuple[str, str]]:
        return [
            (d.labels[name], getattr(c, name, "")) for d, c in zip(dresses, captions, strict=True) if name in d.labels
        ]

    figures = means(dresses_refused=[caption is None for caption in captions])
    if occasions := known("occasion"):
        labels = sorted({label for label, _ in occasions})
        figures["occasion_f1"] = float(f1_score(*zip(*occasions, strict=True), labels=labels, average="macro"))
    if styles := known("style"):
        figures["style_accuracy"] = float(accuracy_score(*zip(*styles, strict=True)))
    right = [
        bool(caption)
        and _family(colour_named(d.cells["colour"])) in map(_family, colours_named(caption.style_caption.text.lower()))  # type: ignore[union-attr]
        for d, caption in zip(dresses, captions, strict=True)
        if "colour" in d.cells
    ]
    return figures | means(colour_accuracy=right)


def evaluate_refusals(stylist: Stylist, items: Sequence[CatalogItem]) -> Figures:
    def refused(types: Sequence[str]) -> list[bool]:
        return [caption is None for caption in _captions(stylist, [item.image for item in items if item.type in types])]

    return means(others_refused=refused(_NEVER_DRESSES), dresses_refused=refused(["all-body"]))


def style_similarity(stylist: Stylist, dresses: Sequence[Dress]) -> float:
    """chrF, which unlike BLEU says something about a few captions."""
    texts = [stylist.caption(dress.image, is_dress=True).style_caption.text.lower() for dress in dresses]
    return sacrebleu.corpus_chrf(texts, [[str(dress.caption).lower() for dress in dresses]]).score


def _family(colour: str | None) -> str | None:
    return _FAMILIES.get(colour or "", colour)


def _captions(stylist: Stylist, photos: Sequence[Path | Image.Image], baseline: bool = False) -> list[Caption | None]:
    def caption(source: PhotoSource) -> Caption | None:
        photo = load_photo(source)  # a broken file is an error, not a refusal
        try:
            return stylist.caption(photo, baseline)
        except InputError:
            return None

    return list(in_parallel(caption, photos, "Captioning"))
