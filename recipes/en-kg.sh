#!/usr/bin/env bash
# The network of the ready model en-kg: Flan-T5-base with low-rank tuning, on WebNLG, Rel2Text and model-written pairs.
# Usage, from the repository's root: en-kg.sh CORPORA OUT [flags for g2t train]
# The same command again resumes. BACKBONE, STEPS and GOLD_STEPS may give other values.
set -euo pipefail
corpora=$1 out=$2
shift 2

[[ -f $out/corpus/train.jsonl ]] || python3 -m recipes.kg.corpus "$corpora" "$out/corpus"
STEPS=${STEPS:-750} GOLD_STEPS=${GOLD_STEPS:-300} bash "$(dirname "$0")/ready.sh" kg "$out" "$out/en-kg" \
    --set verify=true --set max_length=256 --set dropout=0 "$@"

awk "NR % 4 == 0" "$out/corpus/webnlg-dev.jsonl" >"$out/webnlg.jsonl"
cp "$out/corpus/rel2text-dev.jsonl" "$out/rel2text.jsonl"
for name in webnlg rel2text; do
    g2t decode "$out/en-kg" "$out/$name.jsonl" --no-verify --device cpu --out "$out/$name.txt"
    echo "$name"
    g2t evaluate "$out/$name.txt" --ref "$out/$name.jsonl" --lowercase --metrics bleu,chrf++
done

# Texts to read one by one, of model-written company graphs and of Wikidata entities.
head -n 50 "$out/corpus/quintd.jsonl" | cat recipes/kg/company.jsonl - >"$out/read.jsonl"
g2t decode "$out/en-kg" "$out/read.jsonl" --no-verify --device cpu --out "$out/read.txt"
