#!/usr/bin/env bash
# English to German on Multi30k, whose English trees are parser-made.
# Usage: nmt-de.sh CORPORA OUT [flags for g2t train]
# TARGET may name another language, and SOURCE=en takes the plain sentences.
# DATA may name a corpus that this recipe has prepared already.
set -euo pipefail
multi30k=$1/nmt/multi30k out=$2 source=${SOURCE:-en.conllu} target=${TARGET:-de} data=${DATA:-$2/data}
shift 2

[[ -f $data/corpus.json ]] || g2t preprocess --task nmt --merges 4000 --out "$data" \
    --train "$multi30k/train.$source.gz" --train-target "$multi30k/train.$target.gz" \
    --dev "$multi30k/dev.$source.gz" --dev-target "$multi30k/dev.$target.gz"
g2t train "$data" --out "$out/model" --preset small --epochs 6 --seed 1 --set copying=false --set validate_every=1200 "$@"
g2t decode "$out/model" "$multi30k/dev.$source.gz" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$multi30k/dev.$target.gz" --lowercase
