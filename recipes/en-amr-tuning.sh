#!/usr/bin/env bash
# The short runs of t5-small that chose en-amr's rate, rank and mixture. They are those of en-amr-structure.sh.
# Usage, from the repository's root: en-amr-tuning.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
flags=(--set learning_rate=0.004 "$@")
compare() { SEEDS=1 bash "$(dirname "$0")/en-amr-structure.sh" "$corpora" "$1" "${flags[@]}"; }

WAYS="learning_rate=0.004 learning_rate=0.002 learning_rate=0.008 rank=4" compare "$out"

echo "With no parser-made graphs:"
if [[ ! -d $out/gold/corpus ]]; then
    python3 -m recipes.amr.corpus "$corpora" "$out/gold/corpus" --times 2
    mv "$out/gold/corpus/gold.jsonl" "$out/gold/corpus/train.jsonl"
fi
WAYS=learning_rate=0.008 compare "$out/gold"
