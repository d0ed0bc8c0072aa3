#!/usr/bin/env bash
# The ready model en-ud, from English EWT in two releases and from parser-made trees, which need spaCy's
# en_core_web_md. Its users have no hints, so it trains without them.
# The same command again resumes. STEPS may give another length; 5,600 steps take about 95 core-minutes.
# Usage, from the repository's root: en-ud.sh CORPORA OUT [flags for g2t train]
set -euo pipefail
corpora=$1 ud=$1/ud out=$2
shift 2

# made FILE COMMAND...: the command's output, unless the file is there.
made() { [[ -f $1 ]] || { "${@:2}" >"$1.part" && mv "$1.part" "$1"; }; }

new=$ud/en_ewt_2.16
mkdir -p "$out"
made "$out/parsed.conllu" python3 -m recipes.ud.parsed "$corpora"
made "$out/varied-2.16.conllu" python3 -m recipes.ud.vary "$new/train.conllu.gz" 1
made "$out/varied-2.3.conllu" python3 -m recipes.ud.vary "$ud/en_ewt/train.conllu.gz" 2
[[ -f $out/data/corpus.json ]] || g2t preprocess --task sr --language en --train "$new/train.conllu.gz" \
    --train "$out/varied-2.16.conllu" --train "$out/varied-2.3.conllu" --train "$out/parsed.conllu" \
    --dev "$new/dev.conllu.gz" --out "$out/data"

steps=${STEPS:-5600}
settings=(width=160 feed_forward=320 encoder_layers=4 family_layers=1 dropout=0.1 hint_dropout=1 rehang=0.3
    batch_tokens=2000 warmup=50 "decay_until=$steps" weight_decay=0.1 patience=0 snapshots=1
    "validate_every=$((steps / 4))")
g2t train "$out/data" --out "$out/model" --preset small --seed 1 --steps "$steps" "${settings[@]/#/--set=}" "$@"

pairs=()
for name in ewt_2.16 lines gum partut; do
    g2t decode "$out/model" "$ud/en_$name/dev.conllu.gz" --out-format conllu --out "$out/$name.conllu"
    pairs+=("$out/$name.conllu" "$ud/en_$name/dev.conllu.gz")
done
python3 -m recipes.ud.scores "${pairs[@]}"
