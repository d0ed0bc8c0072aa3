#!/usr/bin/env bash
# What int8 and greedy search cost a model in BLEU, against fp32 and its own beam. It prints each run's time too.
# Usage: shortcuts.sh MODEL GRAPHS OUT [flags for g2t decode]
set -euo pipefail
model=$1 graphs=$2 out=$3
shift 3

time g2t decode "$model" "$graphs" --out "$out/int8.txt" --precision int8 "$@"
time g2t decode "$model" "$graphs" --out "$out/greedy.txt" --precision int8 --beam 1 "$@"
time g2t decode "$model" "$graphs" --out "$out/fp32.txt" --precision fp32 "$@"
g2t evaluate "$out/int8.txt" --compare "$out/greedy.txt" --compare "$out/fp32.txt" --ref "$graphs" \
    --lowercase --metrics bleu,chrf++
