#!/usr/bin/env bash
# The ready model en-ud, from English EWT 2.16. Its users have no hints, so it trains without them.
# It stops before its learning rate has decayed; `--steps 1100` runs the whole schedule.
# Usage: en-ud.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/en_ewt_2.16
g2t preprocess --task sr --train "$ud/train.conllu.gz" --dev "$ud/dev.conllu.gz" --out "$out/data"
g2t train "$out/data" --out "$out/model" "${english[@]}" --steps 621 --set decay_until=1100 \
    --set validate_every=400 --set dropout=0.15 --set hint_dropout=1 --set tag_dropout=0.3 "$@"
echo "== readable text"
readable "$ud/dev.conllu.gz"
echo "== readable text, without XPOS"
gzip -dc "$ud/dev.conllu.gz" | awk 'BEGIN { FS = OFS = "\t" } NF == 10 { $5 = "_" } 1' >"$out/no-xpos.conllu"
readable "$out/no-xpos.conllu"
