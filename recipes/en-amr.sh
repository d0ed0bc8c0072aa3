#!/usr/bin/env bash
# The ready model en-amr: Flan-T5-base with low-rank tuning, on gold, parser-made and model-written graphs.
# Usage, from the repository's root: en-amr.sh CORPORA OUT [flags for g2t train]
# The same command again resumes. BACKBONE, TIMES, STEPS and GOLD_STEPS may give other values.
set -euo pipefail
corpora=$1 out=$2
shift 2

[[ -f $out/corpus/train.jsonl ]] || python3 -m recipes.amr.corpus "$corpora" "$out/corpus" --times "${TIMES:-3}"
STEPS=${STEPS:-1500} GOLD_STEPS=${GOLD_STEPS:-450} bash "$(dirname "$0")/ready.sh" amr "$out" "$out/en-amr" \
    --set faithful=true --set max_length=320 "$@"

for name in {little-prince,massive,bio}{,-shuffled} edits; do
    g2t decode "$out/en-amr" "$out/corpus/$name.jsonl" --out "$out/texts/$name.txt"
done
python3 -m recipes.amr.scores "$out/corpus" "$out/texts"
python3 -m recipes.amr.faults "$out"/corpus/{little-prince,massive,bio}.jsonl --texts "$out/texts"

# Texts to read one by one, of model-written graphs of every construction.
g2t decode "$out/en-amr" recipes/amr/unseen.amr --out "$out/texts/unseen.txt"
