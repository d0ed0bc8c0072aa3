#!/usr/bin/env bash
# What the two LDC recipes share. Usage: ldc.sh RELEASE_FOLDER_PATTERN CORPORA OUT [flags for g2t train]
set -euo pipefail
release=$1 corpora=$2 out=$3
shift 3

root=$corpora
[[ -d $root/data ]] || root=$(find -L "$corpora" -maxdepth 2 -type d -name "$release" | sort | tail -n 1)
if [[ ! -d $root/data/amrs/split ]]; then
    echo "$corpora: found no $release/data/amrs/split; name the folder that the release unpacked to" >&2
    exit 1
fi
# The paper's texts are tokenised, as are those of the release's aligned copy, which anonymisation also uses.
split=$root/data/alignments/split
[[ -d $split ]] || split=$root/data/amrs/split

# The paper gives its number of merges for translation only; this is that number.
g2t preprocess --task amr --train "$split/training" --dev "$split/dev" --merges 8000 --out "$out/data"
g2t train "$out/data" --out "$out/model" --preset paper --seed 1 "$@"
g2t decode "$out/model" "$split/dev" --out "$out/dev.txt"
g2t evaluate "$out/dev.txt" --ref "$split/dev" --lowercase
