#!/usr/bin/env bash
# French Sequoia, scored on the shared task's dev input.
# Usage: sr-fr_sequoia.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/fr_sequoia
fit 14 "$ud/train.conllu.gz"{,} "$corpora/sr/sr19-fr_sequoia/dev.t1.conllu.gz" "$ud/dev.conllu.gz" "$@"
scores
