#!/usr/bin/env bash
# The ready model en-amr: T5-base with low-rank tuning, on gold, parser-made and model-written graphs.
# Usage: en-amr.sh CORPORA OUT [flags for g2t train]
# The same command again resumes. OUT/en-amr is the model as it is shipped.
set -euo pipefail
source "$(dirname "$0")/ready.sh"

prepare amr amr_corpus
train --steps 2400 --set decay_until=2400 "$@"
export_as en-amr
score_amr "$out/en-amr" "$out/texts"
