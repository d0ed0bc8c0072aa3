#!/usr/bin/env bash
# English EWT alone, scored on the shared task's dev input and on the trees of a later release.
# It stops before its learning rate has decayed, as the dev score is level by then.
# Usage: sr-en_ewt.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/en_ewt input=$corpora/sr/sr19-en_ewt/dev.t1.conllu.gz treebank=$corpora/ud/en_ewt/dev.conllu.gz
g2t preprocess --task sr --train "$ud/train.conllu.gz" --dev "$input" --dev-target "$treebank" --out "$out/data"
g2t train "$out/data" --out "$out/model" "${english[@]}" --steps 3000 --set decay_until=4500 \
    --set weight_decay=0.1 "$@"
scores
echo "== readable text, from the trees of UD 2.16"
readable "$corpora/ud/en_ewt_2.16/dev.conllu.gz"
