#!/usr/bin/env bash
# nmt-de beside a Transformer and HetGT on the plain sentence, with the same epochs and batches, and as many parameters.
# Usage: nmt-de-baselines.sh CORPORA OUT
set -euo pipefail
recipe=nmt-de corpora=$1 out=$2 reference=$1/nmt/multi30k/dev.de.gz
source "$(dirname "$0")/compare.sh"
export DATA=$out/data

variant hetgt
variant transformer --set encoder=transformer --set feed_forward=588
# HetGT on the plain sentence. With no relations its items are smaller, so these batches give as many steps.
SOURCE=en DATA=$out/text variant no-syntax --set batch_tokens=1118
