#!/usr/bin/env bash
# English EWT, scored on the shared task's dev input, in a few minutes.
# Usage: sr-en_ewt-short.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/en_ewt
fit 7 "$ud/train.conllu.gz"{,} "$corpora/sr/sr19-en_ewt/dev.t1.conllu.gz" "$ud/dev.conllu.gz" "$@"
scores
