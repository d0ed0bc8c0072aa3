#!/usr/bin/env bash
# The ready checker en-check: a small entailment model with low-rank tuning, on texts and triples with known faults.
# Usage: en-check.sh CORPORA OUT [DEVICE] [flags for recipes.checker.train]
# A run that was stopped goes on from its last save.
set -euo pipefail
corpora=$1 out=$2 device=${3:-cpu}
shift $(($# < 3 ? $# : 3))

mkdir -p "$out"
generated=$out/generated.jsonl.gz stored=$out/judgements.pkl
[ -f "$generated" ] || python3 -m recipes.checker.generated "$corpora" "$generated" --device "$device"
flags=(--generations "$generated" --device "$device" "$@")
train() { python3 -m recipes.checker.train "$corpora" "$@" "${flags[@]}"; }
train "$out/first"
train "$out/second" --start "$out/first/model" --seed 2 --rate 4e-4 --steps 3082
train "$out" --start "$out/second/model" --seed 3 --rate 3e-4 --steps 1000 --saves 2
rm -f "$stored"
python3 -m recipes.checker.judgements "$corpora" "$out/model" "$stored" --device "$device"
python3 -m recipes.checker.calibrate "$corpora" "$out/model" "$stored" --device "$device"
python3 -m recipes.checker.scores "$corpora" --checker "$out/model" --stored "$stored" --device "$device"
