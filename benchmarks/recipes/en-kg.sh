#!/usr/bin/env bash
# The ready model en-kg: T5-base with low-rank tuning, on WebNLG, Rel2Text and model-written pairs.
# Usage: en-kg.sh CORPORA OUT [flags for g2t train]
# The same command again resumes. OUT/en-kg is the model as it is shipped.
set -euo pipefail
source "$(dirname "$0")/ready.sh"

prepare kg kg_corpus
train --steps 2400 --set decay_until=2400 --set verify=true "$@"
export_as en-kg
for name in webnlg rel2text; do
    g2t decode "$out/en-kg" "$out/corpus/$name-dev.jsonl" --no-verify --out "$out/$name.txt"
    echo "$name"
    g2t evaluate "$out/$name.txt" --ref "$out/corpus/$name-dev.jsonl" --lowercase --metrics bleu,chrf++
done
