#!/usr/bin/env bash
# Tables 4 and 5 of the HetGT paper, on SICK with the tiny preset and, as there, no copying.
# Usage: amr-sick-ablations.sh CORPORA OUT
set -euo pipefail
recipe=amr-sick corpora=$1 out=$2 reference=$1/amr/sick-silver/dev.amr.gz
source "$(dirname "$0")/compare.sh"

tiny=(--preset tiny --epochs 12 --set copying=false)

for seed in 1 2 3; do
    variant "seed-$seed" "${tiny[@]}" --seed "$seed"
done
for pair in additive-residual additive-dense dot-residual dot-jump dot-dense; do
    variant "$pair" "${tiny[@]}" --set "attention=${pair%-*}" --set "aggregation=${pair#*-}"
done
for subgraph in full connected default reverse; do
    others=$(printf '%s\n' full connected default reverse | grep -vx "$subgraph" | paste -sd, -)
    variant "only-$subgraph" "${tiny[@]}" --set "subgraphs=$subgraph"
    variant "without-$subgraph" "${tiny[@]}" --set "subgraphs=$others"
done
PREPROCESS=--no-subwords variant no-bpe "${tiny[@]}"
