#!/usr/bin/env bash
# What --faithful does to a trained model's texts. The second figure of each row is without it.
# Usage: faithful.sh MODEL GRAPHS OUT [flags for g2t decode]
# GRAPHS is CORPORA/amr/bio/dev.amr.gz for a model from amr-open*.sh, or
# CORPORA/webnlg/v3.0-en/dev.tar.gz for one from webnlg*.sh.
set -euo pipefail
model=$1 graphs=$2 out=$3
shift 3

g2t decode "$model" "$graphs" --out "$out/plain.txt" --no-faithful "$@"
g2t decode "$model" "$graphs" --out "$out/faithful.txt" --faithful "$@" 2>&1 | tee "$out/faithful.log" >&2
g2t evaluate "$out/faithful.txt" --compare "$out/plain.txt" --input "$graphs" --lowercase --metrics bleu,chrf++
echo "Flagged items: $(grep -c 'still wrong about' "$out/faithful.log" || true)"
