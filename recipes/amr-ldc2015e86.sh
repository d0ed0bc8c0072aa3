#!/usr/bin/env bash
# The HetGT paper's settings on LDC2015E86. NOT RUN on that corpus: tried only on a mock of its layout.
# Usage: amr-ldc2015e86.sh CORPORA OUT [flags for g2t train]
# CORPORA is the unpacked release, or the folder that holds it.
exec "$(dirname "$0")/ldc.sh" 'LDC2015E86*' "$@"
