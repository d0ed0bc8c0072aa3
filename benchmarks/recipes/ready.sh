# Shared by the recipes of the ready models with a backbone. It takes CORPORA and OUT off the arguments.
# Run them from the repository's root. BACKBONE may name another model, or a folder.

corpora=$1 out=$2
shift 2

# prepare TASK BUILDER: build the training pairs with benchmarks/ready/BUILDER.py, and preprocess them.
prepare() {
    [[ -f $out/data/corpus.json ]] && return
    python3 -m "benchmarks.ready.$2" "$corpora" "$out/corpus"
    g2t preprocess --task "$1" --backbone "${BACKBONE:-google-t5/t5-base}" --train "$out/corpus/train.jsonl" \
        --dev "$out/corpus/dev.jsonl" --out "$out/data"
}

# train [flags for g2t train]: into OUT/model, or into the folder that `model` names.
train() {
    g2t train "$out/data" --out "${model:-$out/model}" --preset lora --seed 1 --set rank=14 --set batch_tokens=5000 \
        --set learning_rate=0.003 --set warmup=60 --set average=0 --set validate_every=600 --set patience=0 \
        --set max_length=320 "$@"
}

export_as() {
    rm -rf "${out:?}/$1"
    g2t export "$out/model" --out "$out/$1"
}

# score_amr MODEL TEXTS: decode every AMR dev set with one loading of the model, into the folder TEXTS.
score_amr() {
    local name count first=1 names=({little-prince,massive,bio}{,-shuffled} edits)
    mkdir -p "$2"
    for name in "${names[@]}"; do cat "$out/corpus/$name.jsonl"; done >"$2/all.jsonl"
    g2t decode "$1" "$2/all.jsonl" --out "$2/all.txt"
    for name in "${names[@]}"; do
        count=$(wc -l <"$out/corpus/$name.jsonl")
        sed -n "$first,$((first + count - 1))p" "$2/all.txt" >"$2/$name.txt"
        first=$((first + count))
    done
    python3 -m benchmarks.ready.amr_scores "$out/corpus" "$2"
}
