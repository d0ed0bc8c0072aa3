#!/usr/bin/env bash
# The ready checker en-check: Flan-T5-base with low-rank tuning, on true pairs of triples and text, spoilt by rule.
# Usage: en-check.sh CORPORA OUT [flags for recipes.checker.train]
# It is sized for one CPU core. For a longer run, add flags such as --steps 2500 --device cuda.
set -euo pipefail
corpora=$1 out=$2
shift 2

python3 -m recipes.kg.corpus "$corpora" "$out/corpus"
awk 'NR % 5 == 0' "$out/corpus/train.jsonl" >"$out/pairs.jsonl"
python3 -m recipes.checker.train "$corpora" "$out/pairs.jsonl" "$out/model" --steps 600 --rate 1e-3 --shift 0.25 "$@"
python3 -m recipes.checker.scores "$corpora" --checker "$out/model"
