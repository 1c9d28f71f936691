"""Encode the words that descriptions commonly use, into assets/lexicon.safetensors.

Run from the repository's root: python -m scripts.build_lexicon
"""

from pathlib import Path

from tokenizers import Tokenizer

from fashion_demo.catalog import read_catalog
from fashion_demo.encoders.config import SIGLIP
from fashion_demo.encoders.features import FeatureExtractor
from fashion_demo.encoders.words import save_lexicon, split_words
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.training.progress import training_cache
from fashion_demo.training.sense.data import read_phrases

COMMON_ENGLISH_WORDS = 600


def main() -> None:
    extractor = FeatureExtractor(SIGLIP, training_cache())
    tokens = Tokenizer.from_file(str(extractor.encoder.folder / "tokenizer.json")).get_vocab()
    by_frequency = sorted(tokens, key=tokens.__getitem__)
    english = [token[1:] for token in by_frequency if token.startswith("▁") and len(token) > 3]
    texts = [
        *english[:COMMON_ENGLISH_WORDS],
        *read_phrases(),
        *Path(__file__).with_name("fashion_words.txt").read_text(encoding="utf-8").split(),
        *(item.description for item in read_catalog(STARTER_WARDROBE).pieces.values()),
    ]
    words = sorted({word for text in texts for word in split_words(text)})
    save_lexicon(extractor.config, words, extractor.encode_words(words))


if __name__ == "__main__":
    main()
