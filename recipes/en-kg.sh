#!/usr/bin/env bash
# The ready model en-kg: Flan-T5-base with low-rank tuning, on WebNLG, Rel2Text and model-written pairs.
# Usage, from the repository's root: en-kg.sh CORPORA OUT [flags for g2t train]
# It trains on every ninth graph of the corpus, which suits one CPU core. With more time, set EVERY=1
# and raise both --steps and decay_until. The same command again resumes. OUT/en-kg is the model as shipped.
set -euo pipefail
corpora=$1 out=$2
shift 2

if [[ ! -f $out/data/corpus.json ]]; then
    python3 -m recipes.kg.corpus "$corpora" "$out/corpus"
    awk "NR % ${EVERY:-9} == 0" "$out/corpus/train.jsonl" >"$out/train.jsonl"
    awk "NR % 8 == 0" "$out/corpus/dev.jsonl" >"$out/dev.jsonl"
    g2t preprocess --task kg --backbone "${BACKBONE:-google/flan-t5-base}" --train "$out/train.jsonl" \
        --dev "$out/dev.jsonl" --out "$out/data"
fi
g2t train "$out/data" --out "$out/model" --preset lora --seed 1 --steps 700 --set decay_until=700 --set warmup=20 \
    --set learning_rate=0.002 --set batch_tokens=600 --set max_length=200 --set structure=false --set dropout=0 \
    --set average=0 --set validate_every=175 --set patience=0 --set snapshots=1 --set verify=true "$@"

# The last weights are kept, as so few dev graphs cannot choose among checkpoints.
rm -rf "$out/last" "$out/en-kg"
g2t average "$out/model" --last 1 --out "$out/last"
g2t export "$out/last" --out "$out/en-kg"

awk "NR % 4 == 0" "$out/corpus/webnlg-dev.jsonl" >"$out/webnlg.jsonl"
cp "$out/corpus/rel2text-dev.jsonl" "$out/rel2text.jsonl"
for name in webnlg rel2text; do
    g2t decode "$out/en-kg" "$out/$name.jsonl" --no-verify --precision int8 --device cpu --out "$out/$name.txt"
    echo "$name"
    g2t evaluate "$out/$name.txt" --ref "$out/$name.jsonl" --lowercase --metrics bleu,chrf++
done

# Texts to read one by one, of model-written company graphs and of Wikidata entities.
head -n 50 "$out/corpus/quintd.jsonl" | cat recipes/kg/company.jsonl - >"$out/read.jsonl"
g2t decode "$out/en-kg" "$out/read.jsonl" --no-verify --precision int8 --device cpu --out "$out/read.txt"
