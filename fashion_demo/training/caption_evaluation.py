"""Measuring a caption model through the public API."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import sacrebleu
import torch
from sklearn.metrics import accuracy_score, f1_score
from tqdm.auto import tqdm

from fashion_demo.captions.captioner import Caption
from fashion_demo.catalog import CatalogItem
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures
from fashion_demo.photos import load_photo
from fashion_demo.stylist import Stylist
from fashion_demo.training.attribute_captions import sentences
from fashion_demo.training.caption_data import Dress, Looks
from fashion_demo.training.look_metrics import LookMarks, look_figures, mark_looks
from fashion_demo.training.outfit_evaluation import garment_mask

_NECK = re.compile(r"neck|collar")
_NEVER_DRESSES = ("shoes", "hats", "bottoms")
# Colours that shops name differently. Black, white and grey are not interchangeable, nor are red and pink.
_SAME_COLOUR = {
    "navy": "blue",
    "turquoise": "blue",
    "teal": "green",
    "olive": "green",
    "khaki": "green",
    "maroon": "red",
    "burgundy": "red",
    "cream": "white",
    "lilac": "purple",
    "lavender": "purple",
    "magenta": "pink",
    "charcoal": "grey",
    "mustard": "yellow",
    "rust": "orange",
    "multicoloured": "multi",
}


def evaluate_attributes(stylist: Stylist, dresses: Sequence[Dress]) -> Figures:
    """BLEU is against the first sentence as the shop wrote it; a refused dress counts as an empty caption."""
    texts, shares, necks = [], [], []
    for dress, caption in zip(dresses, _captions(stylist, [dress.image for dress in dresses]), strict=True):
        texts.append(caption.attribute_caption.text if caption else "")
        if caption is None:
            continue
        mask = garment_mask(dress.image, caption.attribute_caption.heatmaps.shape)
        rows = np.flatnonzero(mask.max(axis=1) >= mask.max() / 2)
        for sentence in (caption.attribute_caption, caption.style_caption):
            for word, heatmap in zip(sentence.words, sentence.heatmaps, strict=True):
                shares.append(float((heatmap * mask).sum()))
                if _NECK.search(word):
                    peak = np.nonzero(heatmap >= 0.999 * heatmap.max())[0].mean()
                    necks.append(peak <= rows[0] + (rows[-1] - rows[0]) / 3)
    references = [sentences(dress.cells["caption"])[0] for dress in dresses]
    figures = {"bleu": sacrebleu.corpus_bleu(texts, [references], lowercase=True).score}
    figures |= _means(heatmap_on_dress=shares, neck_in_top_third=necks)
    return figures | _means(dresses_refused=[not text for text in texts])


def evaluate_styles(stylist: Stylist, dresses: Sequence[Dress], looks: Looks) -> tuple[Figures, dict[str, LookMarks]]:
    """The product's labels; and the paper's measures for each decoder, with no label to steer it."""
    captions = [(c.occasion, c.style) if c else None for c in _captions(stylist, [dress.image for dress in dresses])]
    figures = _means(dresses_refused=[caption is None for caption in captions])
    for place, name in enumerate(("occasion", "style")):
        known = [
            (d.cells[name], c[place] if c else "") for d, c in zip(dresses, captions, strict=True) if name in d.cells
        ]
        if known and name == "occasion":
            labels = sorted({label for label, _ in known})
            figures["occasion_f1"] = float(f1_score(*zip(*known, strict=True), labels=labels, average="macro"))
        elif known:
            figures["style_accuracy"] = float(accuracy_score(*zip(*known, strict=True)))

    model, marks = stylist.caption_model, {}
    for name, network in (("transfer", model.transfer), ("baseline", model.baseline)):
        features = (stylist.caption_backbone.photos([load_photo(dress.image)])[0] for dress in dresses)
        inputs = ((f.regions[None], f.pooled[None], model.garment(f.regions[None])) for f in features)
        with torch.no_grad():
            marks[name] = mark_looks(network, inputs, dresses, looks)
    return figures | look_figures(marks), marks


def evaluate_colours(stylist: Stylist, photos: Sequence[Path], colours: Sequence[str]) -> Figures:
    def families(words: Sequence[str]) -> set[str]:
        return {_SAME_COLOUR.get(word, word) for word in words}

    named = [caption.style_caption.words if caption else None for caption in _captions(stylist, photos)]
    right = [bool(families(words or ()) & families(c.lower().split())) for words, c in zip(named, colours, strict=True)]
    return _means(colour_accuracy=right, dresses_refused=[words is None for words in named])


def evaluate_refusals(stylist: Stylist, pieces: Sequence[CatalogItem]) -> Figures:
    def refused(types: Sequence[str]) -> list[bool]:
        photos = [piece.image for piece in pieces if piece.type in types]
        return [caption is None for caption in _captions(stylist, photos)]

    return _means(others_refused=refused(_NEVER_DRESSES), dresses_refused=refused(["all-body"]))


def _captions(stylist: Stylist, photos: Sequence[Path]) -> Iterator[Caption | None]:
    for path in tqdm(photos, "Captioning", unit=" photos", leave=False):
        photo = load_photo(path)  # a broken file is an error, not a refusal
        try:
            yield stylist.caption(photo)
        except InputError:
            yield None


def _means(**values: Sequence[float]) -> Figures:
    return {name: fmean(found) for name, found in values.items() if found}
