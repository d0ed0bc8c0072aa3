#!/usr/bin/env bash
# Spanish, from the dev files of AnCora and GSD alone: four fifths train, and one fifth is scored.
# Usage: sr-es.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 out=$2
shift 2
source "$(dirname "$0")/sr.sh"

deal 5 0 "$corpora"/ud/es_{ancora,gsd}/dev.conllu.gz
fit 10 "$out/kept.conllu"{,} "$out/held-out.conllu"{,} "$@"
scores
