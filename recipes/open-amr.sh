# Shared by the recipes on open AMR: six free, gold corpora together, and three dev sets.
# It takes CORPORA and OUT off the arguments, and writes OUT/train.amr.gz and OUT/dev.amr.gz.

amr=$1/amr out=$2
shift 2
mkdir -p "$out"
cat "$amr"/{little-prince,bio,massive,qald9,scout,wiser-dialogue}/train.amr.gz >"$out/train.amr.gz"
cat "$amr"/{little-prince,massive,bio}/dev.amr.gz >"$out/dev.amr.gz"

# score_each: cut OUT/dev.txt into the three dev sets, and score each and all together.
score_each() {
    local corpus count first=1
    for corpus in little-prince massive bio; do
        count=$(gzip -dc "$amr/$corpus/dev.amr.gz" | grep -c '^# ::snt ')
        sed -n "$first,$((first + count - 1))p" "$out/dev.txt" >"$out/$corpus.txt"
        first=$((first + count))
        echo "$corpus"
        g2t evaluate "$out/$corpus.txt" --ref "$amr/$corpus/dev.amr.gz" --lowercase
    done
    echo "all three"
    g2t evaluate "$out/dev.txt" --ref "$out/dev.amr.gz" --lowercase
}
