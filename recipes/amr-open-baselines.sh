#!/usr/bin/env bash
# amr-open beside the Transformer on the linearised graph, and without anonymisation or copying.
# Usage: amr-open-baselines.sh CORPORA OUT
set -euo pipefail
recipe=amr-open corpora=$1 out=$2 reference=$2/hetgt/dev.amr.gz
source "$(dirname "$0")/compare.sh"

variant hetgt
# A wider feed-forward layer gives the baseline as many parameters as HetGT.
variant transformer --set encoder=transformer --set feed_forward=524
variant no-copying --set copying=false
PREPROCESS=--no-anonymize variant no-anonymization

for corpus in little-prince massive bio; do
    echo "== $corpus"
    for name in transformer no-copying no-anonymization; do
        g2t evaluate "$out/hetgt/$corpus.txt" --compare "$out/$name/$corpus.txt" \
            --ref "$corpora/amr/$corpus/dev.amr.gz" --lowercase --metrics bleu
    done
done
