#!/usr/bin/env bash
# The baseline for amr-open-t5: plain fine-tuning with transformers.
# Usage: amr-open-plain-t5.sh CORPORA OUT [flags for plain_t5.py]
# BACKBONE may name another model, or a folder.
set -euo pipefail
source "$(dirname "$0")/open-amr.sh"

python3 "$(dirname "$0")/plain_t5.py" "$out"/{train.amr.gz,dev.amr.gz,dev.txt} --model "${BACKBONE:-google-t5/t5-small}" "$@"
score_each
