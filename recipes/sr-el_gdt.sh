#!/usr/bin/env bash
# Greek GDT, with the input derived from the treebank.
# Usage: sr-el_gdt.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/el_gdt
fit 14 "$ud/train.conllu.gz"{,} "$ud/dev.conllu.gz"{,} "$@"
scores
