#!/usr/bin/env bash
# The ready model en-amr: Flan-T5-base with low-rank tuning, on gold, parser-made and model-written graphs.
# Usage, from the repository's root: en-amr.sh CORPORA OUT [flags for g2t train]
# It is sized for one CPU core. The same command again resumes. BACKBONE and STEPS may give other values.
set -euo pipefail
corpora=$1 out=$2 steps=${STEPS:-940}
shift 2

if [[ ! -f $out/data/corpus.json ]]; then
    python3 -m recipes.amr.corpus "$corpora" "$out/corpus"
    g2t preprocess --task amr --backbone "${BACKBONE:-google/flan-t5-base}" --train "$out/corpus/train.jsonl" \
        --dev "$out/corpus/dev.jsonl" --out "$out/data"
fi
g2t train "$out/data" --out "$out/model" --preset lora --seed 1 --steps "$steps" --set decay_until="$steps" \
    --set warmup=30 --set learning_rate=0.002 --set batch_tokens=900 --set max_length=300 --set rank=14 \
    --set average=0 --set dropout=0 --set validate_every="$steps" --set patience=0 --set snapshots=0 "$@"

rm -rf "$out/en-amr"
g2t export "$out/model" --out "$out/en-amr"
for name in {little-prince,massive,bio}{,-shuffled} edits; do
    g2t decode "$out/en-amr" "$out/corpus/$name.jsonl" --precision int8 --out "$out/texts/$name.txt"
done
python3 -m recipes.amr.scores "$out/corpus" "$out/texts"
