#!/usr/bin/env bash
# The deep track of English ParTUT: trained on all English deep inputs, then tuned on its own.
# The dev inputs of the other three treebanks count as training data, as do inputs made by rule from EWT.
# It needs the `pretrained` extra.
# Usage: sr-en_partut-deep.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

# pool TREEBANK SPLIT
pool() {
    pooled+=(--train "$corpora/sr/sr19-en_$1/$2.t2.conllu.gz" --train-target "$corpora/ud/en_$1/$2.conllu.gz")
}
input=$corpora/sr/sr19-en_partut/dev.t2.conllu.gz treebank=$corpora/ud/en_partut/dev.conllu.gz
dev=(--dev "$input" --dev-target "$treebank")

pooled=()
pool partut train
own=("${pooled[@]}")
for name in gum lines; do
    pool $name train
    pool $name dev
done
pool ewt dev
mkdir -p "$out"
python3 "$(dirname "$0")/deep_inputs.py" "$corpora/ud/en_ewt/train.conllu.gz" >"$out/ewt.t2.conllu"
pooled+=(--train "$out/ewt.t2.conllu" --train-target "$corpora/ud/en_ewt/train.conllu.gz")

g2t preprocess --task sr "${pooled[@]}" "${dev[@]}" --skip-invalid --out "$out/pooled-data"
g2t train "$out/pooled-data" --out "$out/pooled" "${english[@]}" --steps 1600 --set decay_until=1600 \
    --set weight_decay=0.1 --set word_vectors=google-t5/t5-base \
    --set tagging=false --set tag_dropout=0 --set hint_dropout=0 "$@"
g2t preprocess --from "$out/pooled" "${own[@]}" "${dev[@]}" --out "$out/data"
g2t train "$out/data" --out "$out/model" --from "$out/pooled" --steps 120 --set decay_until=120 \
    --set warmup=10 --set learning_rate=0.0015 --set average=0.9 --set validate_every=40 "$@"
scores
