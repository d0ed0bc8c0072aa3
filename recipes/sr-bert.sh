#!/usr/bin/env bash
# Inflection accuracy on French Sequoia, without BERT and with it. It needs the `pretrained` extra.
# Usage: sr-bert.sh CORPORA OUT
set -euo pipefail
here=$(dirname "$0")

for name in plain bert; do
    [[ $name == plain ]] && bert= || bert=google-bert/bert-base-multilingual-cased
    [[ -f $2/$name/dev.conllu ]] || "$here/sr-fr_sequoia.sh" "$1" "$2/$name" --set "bert=$bert"
    echo "== $name"
    python "$here/../benchmarks/inflection.py" "$2/$name/model" "$1/ud/fr_sequoia/dev.conllu.gz"
done
