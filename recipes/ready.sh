#!/usr/bin/env bash
# The training that en-amr.sh and en-kg.sh share: ready.sh TASK OUT EXPORT [flags for g2t train]
# It trains for STEPS on OUT/corpus/train.jsonl as the rate falls to a third. Then, as it falls to zero, it
# trains for GOLD_STEPS on OUT/corpus/gold.jsonl, which has no parser-made graph and fewer synthetic ones.
# The rate is far below the best of en-amr-tuning.sh's short runs. In a long run of such small batches noise
# builds up in the weights: at a constant 0.003, the dev loss rises after 600 steps.
set -euo pipefail
task=$1 out=$2 export=$3
shift 3
common=(--seed 1 --set rank=24 --set batch_tokens=900
    --set dropout=0.05 --set average=0 --set patience=0 --set snapshots=1)

[[ -f $out/data/corpus.json ]] || g2t preprocess --task "$task" --backbone "${BACKBONE:-google/flan-t5-base}" \
    --train "$out/corpus/train.jsonl" --dev "$out/corpus/dev.jsonl" --out "$out/data"
g2t train "$out/data" --out "$out/first" --preset lora "${common[@]}" --steps "$STEPS" \
    --set learning_rate=0.0015 --set warmup=40 --set decay_until="$((STEPS * 3 / 2))" --set validate_every=300 "$@"

# Each stage passes on its last weights, as so few dev graphs cannot choose among checkpoints.
[[ -d $out/first-last ]] || g2t average "$out/first" --last 1 --out "$out/first-last"
[[ -f $out/gold/corpus.json ]] || g2t preprocess --from "$out/first-last" --train "$out/corpus/gold.jsonl" \
    --dev "$out/corpus/dev.jsonl" --out "$out/gold"
g2t train "$out/gold" --from "$out/first-last" --out "$out/model" "${common[@]}" --steps "$GOLD_STEPS" \
    --set learning_rate=0.0006 --set warmup=10 --set decay_until="$GOLD_STEPS" \
    --set validate_every="$((GOLD_STEPS / 2))" "$@"

rm -rf "$out/last" "$export"
g2t average "$out/model" --last 1 --out "$out/last"
g2t export "$out/last" --out "$export"
