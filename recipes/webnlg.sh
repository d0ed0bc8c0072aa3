#!/usr/bin/env bash
# WebNLG 3.0 in English, from scratch.
# Usage: webnlg.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
webnlg=$1/webnlg/v3.0-en out=$2
shift 2

g2t preprocess --task kg --merges 2000 --train "$webnlg/train.tar.gz" --dev "$webnlg/dev.tar.gz" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --epochs 2 --seed 1 --set validate_every=2000 "$@"
g2t decode "$out/model" "$webnlg/dev.tar.gz" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$webnlg/dev.tar.gz" --lowercase --metrics bleu,chrf++
