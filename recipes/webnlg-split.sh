# Shared by the webnlg-2k recipes. It takes CORPORA and OUT off the arguments, and writes into OUT 2,000 training
# graphs with none from Athlete or Food, 200 dev graphs like them to validate on, and those two categories' dev graphs.

webnlg=$1/webnlg/v3.0-en out=$2
shift 2
mkdir -p "$out"

# spread N: that many of the lines, evenly spaced.
spread() {
    awk -v n="$1" '{ line[NR] = $0 } END { for (i = 1; i <= NR; i++) if (int(i * n / NR) > int((i - 1) * n / NR)) print line[i] }'
}
unseen='"category": "(Athlete|Food)"'
g2t inspect "$webnlg/train.tar.gz" --json | grep -Ev "$unseen" | spread 2000 >"$out/train.jsonl"
g2t inspect "$webnlg/dev.tar.gz" --json | grep -Ev "$unseen" | spread 200 >"$out/seen.jsonl"
g2t inspect "$webnlg/dev.tar.gz" --json | grep -E "$unseen" >"$out/unseen.jsonl"
