#!/usr/bin/env bash
# HetGT from scratch on six free, gold AMR corpora together, scored on three dev sets.
# Usage: amr-open.sh CORPORA OUT [flags for g2t train]
# PREPROCESS may hold flags for g2t preprocess.
set -euo pipefail
source "$(dirname "$0")/open-amr.sh"

g2t preprocess --task amr --train "$out/train.amr.gz" --dev "$out/dev.amr.gz" --out "$out/data" ${PREPROCESS:-}
# On Bio the texts come out too long already, so there is no length penalty.
g2t train "$out/data" --out "$out/model" --preset small --epochs 14 --seed 1 \
    --set validate_every=900 --set length_penalty=0 "$@"
g2t decode "$out/model" "$out/dev.amr.gz" --out "$out/dev.txt"
score_each
