#!/usr/bin/env bash
# What the edges add: short runs of t5-small on en-amr's corpus, which differ only in how the graph enters T5.
# Usage, from the repository's root: en-amr-structure.sh CORPORA OUT [flags for g2t train]
# WAYS may list other settings to try. Each run is compared with the first, on graphs whose roles are shuffled.
set -euo pipefail
corpora=$1 out=$2
shift 2

[[ -d $out/corpus ]] || python3 -m recipes.amr.corpus "$corpora" "$out/corpus"
[[ -d $out/data ]] || g2t preprocess --task amr --backbone google-t5/t5-small --train "$out/corpus/train.jsonl" \
    --dev "$out/corpus/little-prince.jsonl" --out "$out/data"
for way in ${WAYS:-structure=false structure=true neighbour_embeddings=true}; do
    run=$out/${way/=/-}
    g2t train "$out/data" --out "$run/model" --preset lora --seed 1 --steps 200 --set decay_until=200 --set warmup=15 \
        --set learning_rate=0.003 --set batch_tokens=900 --set max_length=300 --set average=0 --set dropout=0 \
        --set validate_every=200 --set patience=0 --set snapshots=0 --set "$way" "$@"
    for name in {little-prince,massive,bio}-shuffled edits; do
        g2t decode "$run/model" "$out/corpus/$name.jsonl" --precision int8 --beam 1 --out "$run/$name.txt"
    done
    echo "== $way"
    python3 -m recipes.amr.scores "$out/corpus" "$run" --compare "${first:=$run}"
done
