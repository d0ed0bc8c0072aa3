#!/usr/bin/env bash
# Chinese GSD 1.4, with the input derived from the treebank.
# Usage: sr-zh_gsd_v1.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/zh_gsd_v1
fit 6 "$ud/train.conllu.gz"{,} "$ud/dev.conllu.gz"{,} "$@"
scores
