#!/usr/bin/env bash
# The ready model en-kg, before and after fine-tuning on 30 pairs from E2E.
# Both are scored on 40 other graphs. All 70 are spread evenly over E2E's cleaned dev set.
# Usage: few-examples.sh CORPORA OUT [flags for g2t train]
# START may name another model. With WORDING=house, synthetic texts in one style replace the crowd's.
set -euo pipefail
e2e=$1/kg/e2e-cleaned/dev.csv.gz out=$2 start=${START:-en-kg}
shift 2
mkdir -p "$out"

g2t inspect "$e2e" --json >"$out/all.jsonl"
python3 - "$out" "${WORDING:-crowd}" <<'PYTHON'
import json, sys
from pathlib import Path

out = Path(sys.argv[1])
items = [json.loads(line) for line in (out / "all.jsonl").read_text(encoding="utf-8").splitlines()]
spread = [items[i * len(items) // 70] for i in range(70)]
house = {
    "eatType": "we list it as a {}",
    "food": "the kitchen is {}",
    "priceRange": "prices are {}",
    "customer rating": "our guests rate it {}",
    "area": "look for it in the {}",
    "near": "it is a short walk from {}",
    "familyFriendly": "{}",
}
children = {"yes": "children are welcome", "no": "it is for adults only"}
if sys.argv[2] == "house":
    for item in spread:
        values = {label: item["nodes"][target] for _, label, target in item["edges"]}
        parts = [house[label].format(children.get(value, value)) for label, value in values.items()]
        item["text"] = f"Visit {item['nodes'][0]}: {'; '.join(parts)}."
pairs = [item for i, item in enumerate(spread) if i % 7 in (0, 2, 4)]
for item in pairs:
    if isinstance(item["text"], list):  # a user has one text for a graph
        item["text"] = item["text"][0]
others = [item for i, item in enumerate(spread) if i % 7 not in (0, 2, 4)]
for name, part in (("pairs", pairs), ("others", others)):
    (out / f"{name}.jsonl").write_text("".join(json.dumps(item) + "\n" for item in part), encoding="utf-8")
PYTHON

g2t preprocess --from "$start" --train "$out/pairs.jsonl" --out "$out/data"
g2t train "$out/data" --from "$start" --out "$out/model" --seed 1 "$@"
g2t decode "$start" "$out/others.jsonl" --mode sequence --no-verify --out "$out/before.txt"
g2t decode "$out/model" "$out/others.jsonl" --no-verify --out "$out/dev.txt"
g2t evaluate "$out/before.txt" --compare "$out/dev.txt" --ref "$out/others.jsonl" --lowercase --metrics bleu,chrf++
