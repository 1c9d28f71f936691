import json

import pytest

from tests.pinned import FILE, answers

# About twice the gap between float32 and bfloat16.
NOISE = {
    "score": 2,
    "compatibility": 0.01,
    "blank": 2,
    "regions": 0.02,
    "evidence": 0.005,
    "words": 0.02,
    "heatmap": 0.03,
}


def test_the_shipped_models_give_their_stored_answers(stylist):
    stored, found = json.loads(FILE.read_bytes()), answers(stylist)
    assert found["caption"] == stored["caption"]
    for name, noise in NOISE.items():
        assert found[name] == pytest.approx(stored[name], abs=noise), name
