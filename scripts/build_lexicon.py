"""Encode the words that descriptions commonly use, into assets/lexicon.safetensors.

Run from the repository's root: python -m scripts.build_lexicon
"""

from pathlib import Path

from tokenizers import Tokenizer

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.words import save_lexicon, split_words
from fashion_demo.catalog import read_catalog
from fashion_demo.paths import STARTER_WARDROBE

COMMON_ENGLISH_WORDS = 600


def main() -> None:
    backbone = Backbone(BackboneConfig())
    tokens = Tokenizer.from_file(str(backbone.siglip.folder / "tokenizer.json")).get_vocab()
    by_frequency = sorted(tokens, key=tokens.__getitem__)
    english = [token[1:] for token in by_frequency if token.startswith("▁") and len(token) > 3]
    texts = [
        *english[:COMMON_ENGLISH_WORDS],
        *Path(__file__).with_name("fashion_words.txt").read_text(encoding="utf-8").split(),
        *(piece.description for piece in read_catalog(STARTER_WARDROBE).pieces.values()),
    ]
    words = sorted({word for text in texts for word in split_words(text)})
    save_lexicon(backbone.config, words, backbone.encode_words(words))


if __name__ == "__main__":
    main()
