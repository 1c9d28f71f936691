#!/usr/bin/env bash
# Rebuild everything in checkpoints/ and the docs' plots. Usage: scripts/train_shipped.sh DATA
# DATA holds the folders that docs/models.md lists.
set -euo pipefail
data=$(realpath "$1")
cd "$(dirname "$0")/.."

mango="The outfits are by Mango's stylists, for its 2023 datathon; colour names in the descriptions are model-translated."
dresses="Attribute captions are from H&M's catalogue. Occasions and attributes are from Zalando's catalogue, and styles \
are by the authors of ivansmith7795/clothing-style-classifier."

fashion-demo train "$data/mango" --out checkpoints/outfits --credits "$mango"
fashion-demo train "$data/dress-styles" --attributes "$data/dress-attributes" --out checkpoints/captions --credits "$dresses"
fashion-demo evaluate "$data"/{dress-styles,dresses-worn,phone-photos} --record --plot docs/images/looks.png
python -m scripts.compare_fusions "$data/mango" --save checkpoints --credits "$mango" --plot docs/images/fusions.png
python -m scripts.study_transfer "$data/dress-styles"
