#!/usr/bin/env bash
# The ready model en-amr: Flan-T5-base with low-rank tuning, on gold, parser-made and model-written graphs.
# Usage, from the repository's root: en-amr.sh CORPORA OUT [flags for g2t train]
# It trains in two rounds, each on copies of its own. The same command again resumes.
# BACKBONE, TIMES, STEPS and GOLD_STEPS may give other values. The last two then hold for both rounds.
set -euo pipefail
corpora=$1 out=$2 once=$2/once
shift 2
ready=$(dirname "$0")/ready.sh flags=(--set faithful=true --set max_length=320 "$@")
corpus() { [[ -f $1/train.jsonl ]] || python3 -m recipes.amr.corpus "$corpora" "$@" --times "${TIMES:-3}"; }

if [[ ! -d $once/en-amr ]]; then
    corpus "$once/corpus"
    STEPS=${STEPS:-1500} GOLD_STEPS=${GOLD_STEPS:-450} bash "$ready" amr "$once" "$once/en-amr" "${flags[@]}"
fi
corpus "$out/corpus" --again
FROM=$once/en-amr RATE=0.001 STEPS=${STEPS:-810} GOLD_STEPS=${GOLD_STEPS:-120} \
    bash "$ready" amr "$out" "$out/en-amr" --set validate_every=270 "${flags[@]}"

for name in {little-prince,massive,bio}{,-shuffled} edits; do
    g2t decode "$out/en-amr" "$out/corpus/$name.jsonl" --out "$out/texts/$name.txt"
done
python3 -m recipes.amr.scores "$out/corpus" "$out/texts"
python3 -m recipes.amr.faults "$out"/corpus/{little-prince,massive,bio}.jsonl --texts "$out/texts"

# Texts to read one by one, of model-written graphs of every construction.
g2t decode "$out/en-amr" recipes/amr/unseen.amr --out "$out/texts/unseen.txt"
