"""The name and the format of each measured figure, for the terminal, the model cards and the page."""

_FIGURES = {
    "auc": ("Real outfits told from random ones, AUC", ".3f"),
    "auc_of_score": ("The same by the score, which also marks down what cannot be worn", ".3f"),
    "fitb": ("Blanks filled right, of four candidates", ".1%"),
    "fitb_photos_only": ("Blanks filled right without descriptions", ".1%"),
    "fitb_tinted": ("Blanks filled right on tinted backdrops", ".1%"),
    "attention_on_garment": ("Region attention on the garment", ".1%"),
    "deleting_top_regions": ("Points moved by hiding the top tenth of attention's regions", ".1f"),
    "deleting_random_regions": ("Points moved by hiding as much at random", ".1f"),
    "deleting_top_word": ("Points moved by deleting the top word", ".1f"),
    "deleting_random_word": ("Points moved by deleting a random word", ".1f"),
    "commonest_accessory": ("Completed looks that hold the commonest accessory", ".1%"),
    "type_accuracy": ("Types detected right", ".1%"),
    "bleu": ("Attribute caption, BLEU-4", ".1f"),
    "heatmap_on_dress": ("Heatmap on the dress, over all words", ".1%"),
    "neck_in_top_third": ("Neck and collar words that peak in the top third", ".1%"),
    "occasion_f1": ("Occasion, macro-F1", ".3f"),
    "style_accuracy": ("Style, accuracy", ".3f"),
    "colour_accuracy": ("Style captions that name the right colour", ".1%"),
    "dresses_refused": ("Dresses refused", ".1%"),
    "others_refused": ("Shoes, hats and bottoms refused", ".1%"),
    "transfer_accuracy": ("Look named right by the transfer model alone", ".3f"),
    "baseline_accuracy": ("Look named right by the baseline", ".3f"),
    "transfer_bleu": ("Style caption of the transfer model, BLEU-4", ".1f"),
    "baseline_bleu": ("Style caption of the baseline, BLEU-4", ".1f"),
}

Figures = dict[str, float]


def shown(figures: Figures) -> list[tuple[str, str]]:
    """Each figure's label and its value as text."""
    formats = {name: _FIGURES.get(name, (name, ".3f")) for name in figures}
    return [(label, format(figures[name], spec)) for name, (label, spec) in formats.items()]
