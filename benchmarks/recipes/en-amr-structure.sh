#!/usr/bin/env bash
# What the edges add to en-amr: short runs that differ only in how the graph enters T5.
# Usage: en-amr-structure.sh CORPORA OUT [flags for g2t train]
# WAYS may name some of the runs, so that several can go at once.
set -euo pipefail
source "$(dirname "$0")/ready.sh"

prepare amr amr_corpus
for way in ${WAYS:-structure=false structure=true graph_positions=true neighbour_embeddings=true}; do
    model=$out/${way/=/-}
    train --steps 600 --set decay_until=600 --set "$way" "$@"
    echo "== $way"
    score_amr "$model" "$model-texts"
done
