#!/usr/bin/env bash
# Tables 1 and 2 of Du and Black and their other variants, on EWT at reduced size, scored on lemmas. The same call resumes.
# Usage: sr-ablations.sh CORPORA OUT [flags for g2t sweep]
set -euo pipefail
ud=$1/ud/en_ewt input=$1/sr/sr19-en_ewt/dev.t1.conllu.gz out=$2
shift 2

[[ -f $out/data/corpus.json ]] ||
    g2t preprocess --task sr --train "$ud/train.conllu.gz" --dev "$input" --dev-target "$ud/dev.conllu.gz" --out "$out/data"

# So short a run needs a high rate, at which the paper's deeper encoders need warm-up and clipping.
reduced=(width=64 feed_forward=128 dropout=0.1 batch_tokens=1000 learning_rate=0.004 warmup=50 clip_norm=1 average=0.98)
shallow="encoder_layers=3 subgraphs=default,reverse"
rows=(--variant heads=4 --variant heads=16)
for pair in neighbours=all pointing=sentence neighbours=dependents combine=concat candidate_term=false encoder=hetgt; do
    rows+=(--variant "3 layers, $pair: $shallow $pair")
done
rows+=(--variant "ours: $shallow encoder=hetgt attributes=all pair_term=true roles=true obey_hints=true lifting=true")
g2t sweep "$out/data" --out "$out/sweep" --seeds 3 --preset paper --epochs 2 "${reduced[@]/#/--set=}" \
    --input "$input" --ref "$ud/dev.conllu.gz" --protocol sr19 --lemmas --vary encoder_layers=5,6,4,3,2,1,0 "${rows[@]}" "$@"
