#!/usr/bin/env bash
# WebNLG 3.0 in English, with t5-small, for half an epoch.
# Usage: webnlg-t5.sh CORPORA OUT [flags for g2t train]
# BACKBONE may name another model, or a folder.
set -euo pipefail
webnlg=$1/webnlg/v3.0-en out=$2
shift 2

g2t preprocess --task kg --no-readable-labels --backbone "${BACKBONE:-google-t5/t5-small}" --train "$webnlg/train.tar.gz" \
    --dev "$webnlg/dev.tar.gz" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --steps 1000 --seed 1 --set validate_every=5000 "$@"
g2t decode "$out/model" "$webnlg/dev.tar.gz" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$webnlg/dev.tar.gz" --lowercase --metrics bleu,chrf++
