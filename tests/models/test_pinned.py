import json
import os
import subprocess
import sys

import pytest

from tests.pinned import FILE, IN_FLOAT32, answers
from tests.running import ROOT

STORED = json.loads(FILE.read_bytes())
# About twice the gap between float32 and bfloat16.
NOISE = {"score": 2, "compatibility": 0.01, "blank": 2, "regions": 0.02, "evidence": 0.005, "words": 0.02}


def test_the_shipped_models_give_their_stored_answers_in_float32():
    printed = subprocess.check_output([sys.executable, "-m", "tests.pinned"], cwd=ROOT, env=os.environ | IN_FLOAT32)
    found = json.loads(printed)
    assert found["caption"] == STORED["caption"]
    for name, noise in (NOISE | {"heatmap": 0.03}).items():
        assert found[name] == pytest.approx(STORED[name], abs=noise / 4), name


def test_this_machines_precision_moves_them_little(stylist):
    found = answers(stylist)
    for name, noise in NOISE.items():
        assert found[name] == pytest.approx(STORED[name], abs=noise), name
