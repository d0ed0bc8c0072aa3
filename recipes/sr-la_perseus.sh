#!/usr/bin/env bash
# Non-projective decoding on Latin Perseus. It has no dev file, so each fifth of its train file is held out in turn.
# Usage: sr-la_perseus.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 root=$2
shift 2
source "$(dirname "$0")/sr.sh"

for fold in 0 1 2 3 4; do
    out=$root/fold-$fold
    deal 5 "$fold" "$corpora/ud/la_perseus/train.conllu.gz"
    fit 18 "$out/kept.conllu"{,} "$out/held-out.conllu"{,} --set warmup=100 --set lifting=true "$@"
    g2t decode "$out/model" "$input" --derive-hints --out-format conllu --out "$out/dev.conllu"
    g2t decode "$out/model" "$input" --derive-hints --no-lifting --out-format conllu --out "$out/projective.conllu"
done
for name in held-out dev projective; do
    cat "$root"/fold-?/$name.conllu >"$root/$name.conllu"
done
for view in "" --lemmas; do
    g2t evaluate "$root/dev.conllu" --compare "$root/projective.conllu" --ref "$root/held-out.conllu" --protocol sr19 $view
done
