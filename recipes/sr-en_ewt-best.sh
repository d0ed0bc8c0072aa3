#!/usr/bin/env bash
# English EWT with all that helps: three more treebanks, and pretrained models. It needs the `pretrained` extra.
# Usage: sr-en_ewt-best.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud input=$corpora/sr/sr19-en_ewt/dev.t1.conllu.gz treebank=$corpora/ud/en_ewt/dev.conllu.gz
language_model=HuggingFaceTB/SmolLM2-135M pooled=()
for name in ewt gum lines partut; do
    pooled+=(--train "$ud/en_$name/train.conllu.gz")
done
hf download "$language_model" --quiet >/dev/null
g2t preprocess --task sr "${pooled[@]}" --dev "$input" --dev-target "$treebank" --out "$out/data"
g2t train "$out/data" --out "$out/model" "${english[@]}" --steps 2400 --set decay_until=2400 \
    --set validate_every=2400 --set weight_decay=0.1 --set width=160 --set heads=5 --set word_vectors=google-t5/t5-base \
    --set tagging=false --set tag_dropout=0 --set hint_dropout=0.1 \
    --set "language_model=$language_model" --set beam=10 "$@"
scores
