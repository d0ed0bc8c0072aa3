#!/usr/bin/env bash
# t5-small with the graph inside it, on the corpora of amr-open.
# Usage: amr-open-t5.sh CORPORA OUT [flags for g2t train]
# BACKBONE may name another model, or a folder.
# It validates only at its end, so the dev set picks no checkpoint, just as in amr-open-plain-t5.
set -euo pipefail
source "$(dirname "$0")/open-amr.sh"

g2t preprocess --task amr --backbone "${BACKBONE:-google-t5/t5-small}" --train "$out/train.amr.gz" \
    --dev "$out/dev.amr.gz" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --epochs 4 --seed 1 --set validate_every=5000 "$@"
g2t decode "$out/model" "$out/dev.amr.gz" --out "$out/dev.txt"
score_each
