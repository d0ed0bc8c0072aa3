#!/usr/bin/env bash
# What averaging checkpoints and an ensemble of two seeds add to webnlg-2k.
# Usage: webnlg-2k-ensemble.sh CORPORA OUT
set -euo pipefail
recipe=webnlg-2k corpora=$1 out=$2 reference=$2/seed-1/unseen.jsonl
source "$(dirname "$0")/compare.sh"

variant seed-1
variant seed-2 --seed 2
for last in 1 3; do
    [[ -d $out/last-$last ]] || g2t average "$out/seed-1/model" --last "$last" --out "$out/last-$last/model"
    g2t decode "$out/last-$last/model" "$reference" --out "$out/last-$last/dev.txt"
done
g2t decode "$out/seed-1/model" "$reference" --ensemble "$out/seed-2/model" --out "$out/ensemble/dev.txt"
for name in last-1 last-3 ensemble; do
    echo "== $name"
    against seed-1 "$name"
done
