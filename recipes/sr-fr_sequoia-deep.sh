#!/usr/bin/env bash
# The deep track of French Sequoia.
# Usage: sr-fr_sequoia-deep.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

task=$corpora/sr/sr19-fr_sequoia ud=$corpora/ud/fr_sequoia
fit 16 "$task/train.t2.conllu.gz" "$ud/train.conllu.gz" "$task/dev.t2.conllu.gz" "$ud/dev.conllu.gz" "$@"
scores
