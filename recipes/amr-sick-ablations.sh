#!/usr/bin/env bash
# Tables 4 and 5 of the HetGT paper, on SICK with a tiny network and, as there, no copying. The same call resumes.
# Usage: amr-sick-ablations.sh CORPORA OUT [flags for g2t sweep]
set -euo pipefail
sick=$1/amr/sick-silver out=$2
shift 2

prepare() {
    [[ -f $out/$1/corpus.json ]] ||
        g2t preprocess --task amr --train "$sick/train.amr.gz" --dev "$sick/dev.amr.gz" --out "$out/$1" "${@:2}"
}
prepare data
prepare words --no-subwords

# One validation, at the end, so that the dev set chooses no checkpoint.
settings=(copying=false optimizer=muon batch_tokens=4000 learning_rate=0.008 warmup=40 decay_until=400
    average=0 validate_every=400 snapshots=0)
rows=()
for subgraph in full connected default reverse; do
    rows+=(--variant "only $subgraph: subgraphs=$subgraph")
done
for subgraph in full connected default reverse; do
    rows+=(--variant "without $subgraph: subgraphs=-$subgraph")
done
g2t sweep "$out/data" --out "$out/sweep" --seeds 3 --preset tiny --steps 400 "${settings[@]/#/--set=}" --lowercase \
    --vary attention=additive,dot --vary aggregation=jump,residual,dense \
    "${rows[@]}" --variant "without BPE: data=$(printf %q "$out/words")" "$@"
