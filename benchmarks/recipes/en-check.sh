#!/usr/bin/env bash
# The ready checker en-check: Flan-T5-base with low-rank tuning, on true pairs of triples and text, spoilt by rule.
# Usage: en-check.sh CORPORA OUT [flags for the second stage of benchmarks.ready.checker_train]
# The shipped checker had only these few steps, on a CPU. For a longer run, add flags such as --steps 2500 --device cuda.
set -euo pipefail
corpora=$1 out=$2
shift 2

python3 -m benchmarks.ready.kg_corpus "$corpora" "$out/corpus"
awk 'NR % 5 == 0' "$out/corpus/train.jsonl" >"$out/pairs.jsonl"
train=(python3 -m benchmarks.ready.checker_train "$corpora" "$out/pairs.jsonl")
"${train[@]}" "$out/first" --steps 40
"${train[@]}" "$out/model" --start "$out/first" --seed 2 --pieces 640 --steps 55 --shift 0.7 "$@"
python3 -m benchmarks.ready.checker_scores "$corpora" --checker "$out/model"
