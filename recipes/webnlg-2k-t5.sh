#!/usr/bin/env bash
# webnlg-2k with t5-small.
# Usage: webnlg-2k-t5.sh CORPORA OUT [flags for g2t train]
# BACKBONE may name another model, or a folder.
set -euo pipefail
source "$(dirname "$0")/webnlg-split.sh"

g2t preprocess --task kg --no-readable-labels --backbone "${BACKBONE:-google-t5/t5-small}" \
    --train "$out/train.jsonl" --dev "$out/seen.jsonl" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --epochs 1 --seed 1 "$@"
g2t decode "$out/model" "$out/unseen.jsonl" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$out/unseen.jsonl" --lowercase --metrics bleu,chrf++
