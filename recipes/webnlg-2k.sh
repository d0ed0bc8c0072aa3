#!/usr/bin/env bash
# 2,000 WebNLG graphs with none from Athlete or Food, scored on those two categories' dev graphs.
# Usage: webnlg-2k.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
source "$(dirname "$0")/webnlg-split.sh"

g2t preprocess --task kg --merges 1000 --train "$out/train.jsonl" --dev "$out/seen.jsonl" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --epochs 5 --seed 1 --set validate_every=130 "$@"
g2t decode "$out/model" "$out/unseen.jsonl" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$out/unseen.jsonl" --lowercase --metrics bleu,chrf++
