#!/usr/bin/env bash
# Rebuild the segmenter, the outfit and caption models, and their cards. Usage: scripts/train_shipped.sh DATA [STEP...]
# DATA holds the folders that docs/models.md lists. The steps are the functions below, by default all in order.
set -euo pipefail
given=$(realpath "$1")
cd "$(dirname "$0")/.."

# The tables in labels/ name their photos as the data's own tables do, so they need the same neighbours.
data=${FASHION_DEMO_HOME:-${TMPDIR:-/tmp}}/data
mkdir -p "$data"
for folder in "$given"/*/; do ln -sfn "${folder%/}" "$data/"; done
for folder in labels/*/; do cp -rT "$folder" "$data/more-$(basename "$folder")"; done
ln -sf "$given/style-notes/looks.csv" "$data/more-style-notes/"

fashion() { python -m fashion_demo "$@"; }

segmenter() {
  fashion train "$data"/{street,phone-photos,mango,hm-outfits,boutique} --out checkpoints/segmenter
}

# Its second look alone, which also learns from dresses.
recogniser() {
  fashion train "$data"/{street,phone-photos,mango,hm-outfits,boutique,dress-styles} \
    --start checkpoints/segmenter --out checkpoints/segmenter --credits \
    "Worn outfits are from Clothing Co-Parsing (Yang, Luo and Lin, 2014). Phone photos are by Alexey Grigorev and \
contributors, with masks made by a model. The rest are from Mango, H&M, Zalando and ETRI's FASCODE."
}

outfits() {
  fashion train "$data"/{mango,hm-outfits,styling,more-styling} --out checkpoints/outfits --credits \
    "The ratings and traits are model-labelled, and the phrases that teach it descriptions are model-written. The outfits \
are by Mango's stylists, from its 2023 datathon, and from H&M's shop."
}

fusions() {
  for fusion in common-space dot-product stacked co-attention; do
    fashion train "$data"/{mango,hm-outfits} --fusion $fusion --out checkpoints/outfits-$fusion
  done
}

captions() {
  fashion train "$data"/{style-notes,more-style-notes,dress-styles} --attributes "$data"/dress-attributes \
    --out checkpoints/captions --credits \
    "Style captions are model-written. The attribute captions are from H&M's catalogue. Occasions and colours are from \
Zalando's catalogue, and styles are by the authors of ivansmith7795/clothing-style-classifier."
}

figures() {
  fashion evaluate "$data"/{street,phone-photos,styling,mango,hm-outfits,boutique,style-notes,dress-*,dresses-worn} \
    --record
}

study() { python -m scripts.study_transfer "$data/style-notes"; }

steps=("${@:2}")
[ $# -gt 1 ] || steps=(segmenter recogniser outfits fusions captions figures study)
for step in "${steps[@]}"; do "$step"; done
