"""The name and the format of each measured figure, for the terminal, the model cards and the page."""

from collections.abc import Sequence
from statistics import fmean

type Figures = dict[str, float]  # a name may go on, after a space, with the kind of photo

_FIGURES = frozendict(
    items_f1=("Items of worn outfits found with the right type, F1", ".3f"),
    attention_on_item=("Attention that falls on the worn item that was named", ".1%"),
    iou=("Cut-out, mean IoU", ".3f"),
    type_accuracy=("Types detected right", ".1%"),
    accepted=("Photos of clothes accepted", ".1%"),
    grounds_refused=("Parts of these photos with no clothes, refused", ".1%"),
    flat_lays=("Pasted flat-lays of two to four items, split into the right number", ".1%"),
    ratings_auc=("Outfits rated 4 or 5 told from 1 or 2, AUC", ".3f"),
    ratings_rank=("Rank correlation of the score with the rating", ".3f"),
    bad_passed=("Outfits rated 1 or 2 that score 70 or more", ".1%"),
    good_passed=("Outfits rated 4 or 5 that score 70 or more", ".1%"),
    worst_reason=("Outfits rated 1 or 2 whose worst reason is a labelled fault", ".1%"),
    weakest=("The weakest piece is the labelled one, of three or more", ".1%"),
    colour_of_phone=("Colour right, phone photos", ".1%"),
    colour_right=("Colour right", ".1%"),
    pattern_right=("Pattern right", ".1%"),
    formality_right=("Formality right", ".1%"),
    warmth_right=("Warmth right", ".1%"),
    steady_mirrored=("Score within 3 points when one photo is mirrored and saved as JPEG", ".1%"),
    steady_on_floor=("Score within 5 points when one studio item is put on a floor", ".1%"),
    facet_map_is_outline=("Median correlation of a fault's map with the item's mask", ".2f"),
    match_map_is_outline=("Median correlation of the match's map with the item's mask", ".2f"),
    hiding_ratio=("A facet's move on hiding its top regions, over that on hiding others of the item", ".1f"),
    auc=("Real outfits told from random ones by the match, AUC", ".3f"),
    auc_of_score=("The same by the score", ".3f"),
    fitb=("Blanks filled right, of four candidates", ".1%"),
    fitb_of_match=("Blanks filled right by the match alone", ".1%"),
    fitb_photos_only=("Blanks filled right without descriptions", ".1%"),
    commonest_accessory=("Completed looks that hold the commonest accessory", ".1%"),
    bleu=("Attribute caption, BLEU-4", ".1f"),
    neck_in_top_third=("Neck and collar words that peak in the top third", ".1%"),
    occasion_f1=("Occasion, macro-F1", ".3f"),
    style_accuracy=("Style, accuracy", ".3f"),
    colour_accuracy=("Style captions that name the right colour", ".1%"),
    dresses_refused=("Dresses refused", ".1%"),
    others_refused=("Shoes, hats and bottoms refused", ".1%"),
    transfer_accuracy=("Look named right", ".1%"),
    baseline_accuracy=("Look named right by the baseline", ".1%"),
    transfer_bleu=("Style caption, BLEU-4", ".1f"),
    baseline_bleu=("Style caption of the baseline, BLEU-4", ".1f"),
    commonest_phrase=("Captions that hold the commonest four-word phrase", ".1%"),
    same_look_resaved=("The same look after saving again as JPEG", ".1%"),
    chrf_before=("Likeness to held-back captions before adapting, chrF", ".1f"),
    chrf_after=("Likeness to held-back captions after adapting, chrF", ".1f"),
)


def shown(figures: Figures) -> list[tuple[str, str]]:
    """Each figure's label and its value as text."""

    def one(name: str, value: float) -> tuple[str, str]:
        key, _, photos = name.partition(" ")
        label, spec = _FIGURES.get(key, (key.replace("_", " "), ".3f"))
        return f"{label}, {photos} photos" if photos else label, format(value, spec)

    return [one(*figure) for figure in figures.items()]


def means(**values: Sequence[float]) -> Figures:
    """Without those that have no values."""
    return {name: fmean(found) for name, found in values.items() if found}
