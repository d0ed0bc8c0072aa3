#!/usr/bin/env bash
# What the edges add: short runs of t5-small on en-amr's corpus, which differ only in how the graph enters T5.
# Usage, from the repository's root: en-amr-structure.sh CORPORA OUT [flags for g2t train]
# WAYS and SEEDS may list other settings and seeds. The same command again resumes.
# Each way is compared with the first, on graphs whose roles are shuffled.
set -euo pipefail
corpora=$1 out=$2 steps=${STEPS:-300}
ways=${WAYS:-structure=false neighbour_embeddings=false neighbour_embeddings=true}
shift 2

[[ -d $out/corpus ]] || python3 -m recipes.amr.corpus "$corpora" "$out/corpus"
[[ -d $out/data ]] || g2t preprocess --task amr --backbone google-t5/t5-small --train "$out/corpus/train.jsonl" \
    --dev "$out/corpus/little-prince.jsonl" --out "$out/data"
cat "$out"/corpus/{little-prince,massive,bio}-shuffled.jsonl >"$out/shuffled.jsonl"
for seed in ${SEEDS:-1 2 3}; do
    for way in $ways; do
        run=$out/${way/=/-}/$seed
        [[ ! -f $run/shuffled.txt ]] || continue
        g2t train "$out/data" --out "$run/model" --preset lora --seed "$seed" --steps "$steps" \
            --set decay_until="$steps" --set warmup=20 --set learning_rate=0.008 --set batch_tokens=900 \
            --set max_length=300 --set average=0 --set dropout=0 --set validate_every="$steps" --set patience=0 \
            --set snapshots=0 "$@" --set "$way"
        g2t decode "$run/model" "$out/shuffled.jsonl" --beam 1 --no-faithful --out "$run/shuffled.txt"
    done
done
python3 -m recipes.amr.structure "$out" ${ways//=/-}
