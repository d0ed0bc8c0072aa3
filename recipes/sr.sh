# Shared by the surface-realisation recipes, which set `corpora` and `out`.

# The English recipes' changes to the `small` preset.
english=(--preset small --seed 1 --set family_layers=1 --set batch_tokens=1500 --set warmup=50 --set average=0.98)
# The `small` preset without its later additions, as it was when the figures of `fit` were measured.
plain=(--preset small --seed 1 --set sentence_lstm=false --set tagging=false --set tag_dropout=0
    --set optimizer=adamw --set warmup=200)

# fit EPOCHS TRAIN TRAIN-TREEBANK INPUT TREEBANK [flags for g2t train]
# TRAIN and INPUT are the task's files, or the treebanks again.
fit() {
    local epochs=$1 train=$2 targets=$3
    input=$4 treebank=$5
    shift 5
    [[ $train == "$targets" ]] || local paired=(--train-target "$targets")
    g2t preprocess --task sr --train "$train" ${paired+"${paired[@]}"} --dev "$input" --dev-target "$treebank" --out "$out/data"
    g2t train "$out/data" --out "$out/model" "${plain[@]}" --epochs "$epochs" "$@"
}

scores() {
    g2t decode "$out/model" "$input" --derive-hints --out-format conllu --out "$out/dev.conllu"
    echo "== inflected"
    g2t evaluate "$out/dev.conllu" --ref "$treebank" --protocol sr19
    echo "== lemmas"
    g2t evaluate "$out/dev.conllu" --ref "$treebank" --protocol sr19 --lemmas
    echo "== inflected, without hints"
    g2t decode "$out/model" "$input" --no-hints --tokenized | g2t evaluate - --ref "$treebank" --protocol sr19 --metrics bleu
}

# readable TREEBANK: cased BLEU of the text that a user gets, with no hints.
readable() {
    g2t decode "$out/model" "$1" | g2t evaluate - --ref "$1" --metrics bleu
}

# deal FOLDS FOLD FILE...: every FOLDS-th sentence goes to $out/held-out.conllu, and the rest to $out/kept.conllu.
deal() {
    local folds=$1 fold=$2
    shift 2
    mkdir -p "$out"
    gzip -dc "$@" | out=$out awk -v folds="$folds" -v fold="$fold" '
        BEGIN { RS = ""; ORS = "\n\n" }
        { print > (ENVIRON["out"] (NR % folds == fold ? "/held-out.conllu" : "/kept.conllu")) }'
}
