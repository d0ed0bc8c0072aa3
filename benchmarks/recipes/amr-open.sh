#!/usr/bin/env bash
# HetGT from scratch on six free, gold AMR corpora together, scored on three dev sets.
# Usage: amr-open.sh CORPORA OUT [flags for g2t train]
# PREPROCESS may hold flags for g2t preprocess.
set -euo pipefail
amr=$1/amr out=$2
shift 2

train=()
for corpus in little-prince bio massive qald9 scout wiser-dialogue; do
    train+=(--train "$amr/$corpus/train.amr.gz")
done
mkdir -p "$out"
cat "$amr"/{little-prince,massive,bio}/dev.amr.gz >"$out/dev.amr.gz"

g2t preprocess --task amr "${train[@]}" --dev "$out/dev.amr.gz" --out "$out/data" ${PREPROCESS:-}
# On Bio the texts come out too long already, so there is no length penalty.
g2t train "$out/data" --out "$out/model" --preset small --epochs 14 --seed 1 \
    --set validate_every=900 --set length_penalty=0 "$@"
for corpus in little-prince massive bio; do
    g2t decode "$out/model" "$amr/$corpus/dev.amr.gz" --out "$out/$corpus.txt"
    echo "$corpus"
    g2t evaluate "$out/$corpus.txt" --ref "$amr/$corpus/dev.amr.gz" --lowercase
done
cat "$out"/{little-prince,massive,bio}.txt >"$out/dev.txt"
echo "all three"
g2t evaluate "$out/dev.txt" --ref "$out/dev.amr.gz" --lowercase
