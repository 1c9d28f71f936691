"""The shipped models' answers for a few starter items. After retraining: python -m tests.pinned --store"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from fashion_demo import Stylist
from tests.running import photo

FILE = Path(__file__).with_name("fixtures") / "pinned.json"
IN_FLOAT32 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "CUDA_VISIBLE_DEVICES": ""}  # bfloat16 is rounded differently by each CPU
OUTFIT = {"navy-breton-top": "navy striped top", "blue-straight-jeans": None, "tan-ankle-boots": "tan suede boots"}
SHOES = ("red-court-shoes", "white-leather-trainers", "black-knee-boots", "burgundy-loafers")


def coarse(weights):
    """A map's sum in each of 4 × 3 cells."""
    cells = np.asarray(Image.fromarray(weights).resize((3, 4), Image.Resampling.BOX))
    return (cells * weights.size / 12).ravel().tolist()


def answers(stylist):
    outfit = [stylist.item(photo(name), description=description) for name, description in OUTFIT.items()]
    result, why = stylist.score(outfit), stylist.explain(outfit[0], outfit[1:])
    caption = stylist.caption(photo("navy-lace-dress"))
    return {
        "score": result.score,
        "compatibility": result.compatibility,
        "blank": stylist.fill_blank(outfit[:2], (stylist.item(photo(name)) for name in SHOES)).scores,
        "regions": coarse(why.regions),
        "evidence": coarse(why.evidence),
        "words": dict(why.words),
        "caption": caption.style_caption.text,
        "heatmap": coarse(caption.style_caption.heatmaps[1]),
    }


if __name__ == "__main__":
    if "--store" in sys.argv:
        FILE.write_bytes(subprocess.check_output([sys.executable, "-m", "tests.pinned"], env=os.environ | IN_FLOAT32))
    else:
        rounded = json.loads(json.dumps(answers(Stylist.load())), parse_float=lambda text: round(float(text), 4))
        print(json.dumps(rounded, indent=1))
