#!/usr/bin/env bash
# Korean GSD, scored on the shared task's dev input.
# Usage: sr-ko_gsd.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

ud=$corpora/ud/ko_gsd
fit 10 "$ud/train.conllu.gz"{,} "$corpora/sr/sr19-ko_gsd/dev.t1.conllu.gz" "$ud/dev.conllu.gz" "$@"
scores
