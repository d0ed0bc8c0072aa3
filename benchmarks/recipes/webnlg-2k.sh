#!/usr/bin/env bash
# 2,000 WebNLG graphs with none from Athlete or Food, scored on those two categories' dev graphs.
# Validation uses dev graphs of the other categories.
# Usage: webnlg-2k.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
webnlg=$1/webnlg/v3.0-en out=$2
shift 2
mkdir -p "$out"

# spread N: that many of the lines, evenly spaced.
spread() {
    awk -v n="$1" '{ line[NR] = $0 } END { for (i = 1; i <= NR; i++) if (int(i * n / NR) > int((i - 1) * n / NR)) print line[i] }'
}
unseen='"category": "(Athlete|Food)"'
g2t inspect "$webnlg/train.tar.gz" --json | grep -Ev "$unseen" | spread 2000 >"$out/train.jsonl"
g2t inspect "$webnlg/dev.tar.gz" --json | grep -Ev "$unseen" | spread 200 >"$out/seen.jsonl"
g2t inspect "$webnlg/dev.tar.gz" --json | grep -E "$unseen" >"$out/unseen.jsonl"

g2t preprocess --task kg --merges 1000 --train "$out/train.jsonl" --dev "$out/seen.jsonl" --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset small --epochs 5 --seed 1 --set validate_every=130 "$@"
g2t decode "$out/model" "$out/unseen.jsonl" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$out/unseen.jsonl" --lowercase --metrics bleu,chrf++
