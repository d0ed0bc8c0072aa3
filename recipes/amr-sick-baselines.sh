#!/usr/bin/env bash
# amr-sick beside the Transformer on the linearised graph, each with and without copying.
# Usage: amr-sick-baselines.sh CORPORA OUT
set -euo pipefail
recipe=amr-sick corpora=$1 out=$2 reference=$1/amr/sick-silver/dev.amr.gz
source "$(dirname "$0")/compare.sh"

# A wider feed-forward layer gives the baseline as many parameters as HetGT.
baseline=(--set encoder=transformer --set feed_forward=524)

variant hetgt
variant hetgt-no-copying --set copying=false
variant transformer-no-copying "${baseline[@]}" --set copying=false
variant transformer "${baseline[@]}"
echo "== without copying"
against hetgt-no-copying transformer-no-copying
