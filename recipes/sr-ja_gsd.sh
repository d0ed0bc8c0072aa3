#!/usr/bin/env bash
# Japanese GSD, with the input derived from the treebank.
# Usage: sr-ja_gsd.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/ja_gsd
fit 4 "$ud/train.conllu.gz"{,} "$ud/dev.conllu.gz"{,} "$@"
scores
