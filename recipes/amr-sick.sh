#!/usr/bin/env bash
# HetGT on SICK's parser-made AMR graphs.
# Usage: amr-sick.sh CORPORA OUT [flags for g2t train]
# PREPROCESS may hold flags for g2t preprocess.
set -euo pipefail
sick=$1/amr/sick-silver out=$2
shift 2

g2t preprocess --task amr --train "$sick/train.amr.gz" --dev "$sick/dev.amr.gz" --out "$out/data" ${PREPROCESS:-}
g2t train "$out/data" --out "$out/model" --preset small --epochs 20 --seed 1 "$@"
g2t decode "$out/model" "$sick/dev.amr.gz" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$sick/dev.amr.gz" --lowercase
