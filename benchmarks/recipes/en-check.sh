#!/usr/bin/env bash
# The ready checker en-check: T5-base's encoder with low-rank tuning, on en-kg's pairs, spoilt by rule.
# Usage: en-check.sh CORPORA OUT [flags for benchmarks.ready.checker_train]
# It needs a GPU. OUT/model is the checker as it is shipped.
set -euo pipefail
corpora=$1 out=$2
shift 2

python3 -m benchmarks.ready.kg_corpus "$corpora" "$out/corpus"
python3 -m benchmarks.ready.checker_train "$corpora" "$out/corpus/train.jsonl" "$out/model" --steps 7000 "$@"
python3 -m benchmarks.ready.checker_scores "$corpora" --checker "$out/model"
