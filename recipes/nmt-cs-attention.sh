#!/usr/bin/env bash
# Additive against dot-product attention, in two runs of nmt-cs.
# Usage: nmt-cs-attention.sh CORPORA OUT
set -euo pipefail
recipe=nmt-cs corpora=$1 out=$2 reference=$1/nmt/multi30k/dev.cs.gz
source "$(dirname "$0")/compare.sh"
export DATA=$out/data

variant additive
variant dot --set attention=dot
