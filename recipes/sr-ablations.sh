#!/usr/bin/env bash
# Tables 1 and 2 of Du and Black and their other variants, on EWT at reduced size, scored on lemmas.
# Usage: sr-ablations.sh CORPORA OUT
set -euo pipefail
ud=$1/ud/en_ewt input=$1/sr/sr19-en_ewt/dev.t1.conllu.gz out=$2

[[ -d $out/data ]] ||
    g2t preprocess --task sr --train "$ud/train.conllu.gz" --dev "$input" --dev-target "$ud/dev.conllu.gz" --out "$out/data"

# So short a run needs a high rate, at which the paper's deeper encoders need warm-up and clipping.
reduced=(width=64 feed_forward=128 dropout=0.1 batch_tokens=1000 learning_rate=0.004 warmup=50 clip_norm=1 average=0.98)

# variant NAME [KEY=VALUE]...: one that is finished is not trained again.
variant() {
    local name=$1 settings=("${reduced[@]}" "${@:2}")
    if [[ ! -f $out/$name.txt ]]; then
        g2t train "$out/data" --out "$out/$name" --preset paper --epochs 2 --seed 1 "${settings[@]/#/--set=}"
        g2t decode "$out/$name" "$input" --lemmas --out "$out/$name.txt"
    fi
    echo "== $name"
    g2t evaluate "$out/$name.txt" --ref "$ud/dev.conllu.gz" --protocol sr19 --lemmas
}

for layers in 6 5 4 3 2 1 0; do
    variant "layers-$layers" "encoder_layers=$layers"
done
variant heads-4 heads=4
variant heads-16 heads=16
for pair in neighbours=all pointing=sentence neighbours=dependents combine=concat candidate_term=false encoder=hetgt; do
    variant "${pair/=/-}" encoder_layers=3 subgraphs=default,reverse "$pair"
done
variant ours encoder_layers=3 subgraphs=default,reverse encoder=hetgt attributes=all {pair_term,roles,obey_hints,lifting}=true
