#!/usr/bin/env bash
# The HetGT paper's translation settings, for News Commentary v11. NOT RUN on that corpus: it needs a GPU.
# Usage: nmt-news.sh CORPORA OUT [flags for g2t train]
# CORPORA/nmt/news-commentary-de must hold train.en, train.de, dev.en and dev.de (newstest2015), a sentence a line.
# TARGET=cs takes news-commentary-cs. PARSER may name another spaCy model; the paper used SyntaxNet.
set -euo pipefail
target=${TARGET:-de} out=$2
news=$1/nmt/news-commentary-$target
shift 2

g2t preprocess --task nmt --parser "${PARSER:-en_core_web_sm}" --merges 8000 --skip-invalid --out "$out/data" \
    --train "$news/train.en" --train-target "$news/train.$target" --dev "$news/dev.en" --dev-target "$news/dev.$target"
g2t train "$out/data" --out "$out/model" --preset paper --seed 1 "$@"
g2t decode "$out/model" "$news/dev.en" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$news/dev.$target"
