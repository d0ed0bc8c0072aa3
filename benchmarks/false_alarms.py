"""What the faithfulness check finds in the reference sentences of four dev sets.

Usage: python benchmarks/false_alarms.py CORPORA
"""

import sys

from graph2text.checking.spelling import check, rates
from graph2text.formats import read_items
from graph2text.tasks import TASKS

SETS = {f"amr/{name}/dev.amr.gz": "amr" for name in ("little-prince", "massive", "bio")}
SETS["webnlg/v3.0-en/dev.tar.gz"] = "kg"

for path, task in SETS.items():
    pairs = [(example, text) for example in read_items([f"{sys.argv[1]}/{path}"]) for text in example.texts]
    usual, literal = (
        rates([check(*pair, TASKS[task], literal) for pair in pairs]) for literal in (False, True)
    )
    print(path)
    for name, rate in (usual | {"names_not_literal": literal["missing_names"]}).items():
        if rate["total"]:
            print(f"  {name:18} {rate['rate']:5.1f}  ({rate['count']} of {rate['total']})")
