#!/usr/bin/env bash
# The deep track of English ParTUT, in a few minutes.
# Usage: sr-en_partut-deep-short.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

task=$corpora/sr/sr19-en_partut ud=$corpora/ud/en_partut
fit 18 "$task/train.t2.conllu.gz" "$ud/train.conllu.gz" "$task/dev.t2.conllu.gz" "$ud/dev.conllu.gz" "$@"
scores
