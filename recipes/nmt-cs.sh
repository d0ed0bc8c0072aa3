#!/usr/bin/env bash
# English to Czech on Multi30k: a short run.
# Usage: nmt-cs.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
TARGET=cs "$(dirname "$0")/nmt-de.sh" "$1" "$2" --epochs 1 "${@:3}"
