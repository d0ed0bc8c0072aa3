#!/usr/bin/env bash
# A general English AMR model: T5-base with low-rank tuning, on gold, parser-made and model-written graphs.
# Usage, from the repository's root: en-amr.sh CORPORA OUT [flags for g2t train]
# It is sized for a GPU and has not been run, so its settings are untuned. The same command again resumes.
# `--set structure=false`, with another OUT, shows what the edges add.
set -euo pipefail
corpora=$1 out=$2
shift 2

if [[ ! -f $out/data/corpus.json ]]; then
    python3 -m benchmarks.ready.amr_corpus "$corpora" "$out/corpus"
    g2t preprocess --task amr --backbone "${BACKBONE:-google-t5/t5-base}" --train "$out/corpus/train.jsonl" \
        --dev "$out/corpus/dev.jsonl" --out "$out/data"
fi
g2t train "$out/data" --out "$out/model" --preset lora --seed 1 --steps 2400 --set decay_until=2400 --set warmup=60 \
    --set learning_rate=0.003 --set batch_tokens=5000 --set max_length=320 --set rank=14 --set average=0 \
    --set validate_every=600 --set patience=0 "$@"

rm -rf "$out/en-amr"
g2t export "$out/model" --out "$out/en-amr"
for name in {little-prince,massive,bio}{,-shuffled} edits; do
    g2t decode "$out/en-amr" "$out/corpus/$name.jsonl" --out "$out/texts/$name.txt"
done
python3 -m benchmarks.ready.amr_scores "$out/corpus" "$out/texts"
