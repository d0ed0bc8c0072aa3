#!/usr/bin/env bash
# The HetGT paper's settings on LDC2017T10. NOT RUN on that corpus: tried only on a mock of its layout.
# Usage: amr-ldc2017t10.sh CORPORA OUT [flags for g2t train]
# CORPORA is the unpacked release, or the folder that holds it.
exec "$(dirname "$0")/ldc.sh" 'abstract_meaning_representation_amr_2.0' "$@"
