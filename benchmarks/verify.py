"""What `decode --mode sequence --verify` costs and gains: python -m benchmarks.verify CORPORA OUT [PART...]

webnlg  BLEU, time and faults on WebNLG's dev set, with and without verifying
read    texts of three sets of graphs, in OUT/SET.jsonl, for reading one by one
scale   time and memory for ever larger graphs
"""

import argparse
import json
import re
import resource
import threading
import time
from pathlib import Path

import graph2text
from recipes.kg.corpus import read_quintd


def summary(records: list[dict]) -> str:
    facts = [fact["stated"] for record in records for fact in record["facts"]]
    faithful, plain = sum(r["faithful"] for r in records), sum(len(r.get("plain", ())) for r in records)
    return (
        f"{faithful} of {len(records)} texts marked faithful; "
        f"{sum(facts)} of {len(facts)} facts marked stated; {plain} composed in its place"
    )


def webnlg(model: graph2text.Model, options: argparse.Namespace) -> None:
    graphs = graph2text.read(options.corpora / "webnlg/v3.0-en/dev.tar.gz")[:: options.every]
    model.decode(graphs[:2], mode="sequence", verify=True)  # loads the checker
    for verify in (False, True):
        start, cpu_start = time.perf_counter(), time.process_time()
        records = model.decode(graphs, mode="sequence", verify=verify)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        texts = [record["text"] for record in records]
        (options.out / f"webnlg-{'verified' if verify else 'plain'}.txt").write_text("\n".join(texts) + "\n")
        scores = graph2text.evaluate(
            texts, [g.texts for g in graphs], metrics=["bleu", "chrf++"], lowercase=True
        )
        print(f"verify={verify}: BLEU {scores['bleu']['score']:.1f}, chrF++ {scores['chrf++']['score']:.1f}")
        print(f"  {seconds:.1f} s, {cpu_seconds:.1f} s of CPU time")
        print(" ", summary(records if verify else graph2text.check(graphs, texts)), flush=True)


def read(model: graph2text.Model, options: argparse.Namespace) -> None:
    sets = {
        "company": graph2text.read(options.corpora / "kg/company/dev.jsonl.gz"),
        "quintd": read_quintd(options.corpora / "kg/quintd-wikidata/dev.json.gz")[:50],
        "dbpedia-long": graph2text.read(options.corpora / "kg/dbpedia-long/dev.xml.gz")[::7],
    }
    for name, graphs in sets.items():
        records = model.decode(graphs, mode="sequence", verify=True)
        lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
        (options.out / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{name}: {summary(records)}", flush=True)


def watch_own_memory(peaks: list[float]) -> None:
    """Keep noting the gigabytes that Linux counts as the process's own, which leaves out mapped files."""
    while True:
        peaks.append(int(re.findall(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**20)
        time.sleep(0.05)


def scale(model: graph2text.Model, options: argparse.Namespace) -> None:
    graphs = [e.graph for e in graph2text.read(options.corpora / "kg/dbpedia-long/dev.xml.gz")]
    triples = [(g.nodes[e.source].label, e.label, g.nodes[e.target].label) for g in graphs for e in g.edges]
    own: list[float] = []
    threading.Thread(target=watch_own_memory, args=[own], daemon=True).start()
    model.decode([triples[:2]], mode="sequence", verify=True)
    for size in options.sizes:
        start, cpu_start = time.perf_counter(), time.process_time()
        records = model.decode([triples[:size]], mode="sequence", verify=True)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{size} triples: {seconds:.1f} s, {cpu_seconds:.1f} s of CPU time")
        print(
            f"  at the peak {max(own):.2f} GB of its own, and {peak:.2f} GB with the backbone's mapped file"
        )
        print(" ", summary(records), flush=True)


def main() -> None:
    parts = {"webnlg": webnlg, "read": read, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--model", default="en-kg")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--every", type=int, default=1, help="take every Nth graph of WebNLG")
    parser.add_argument("--sizes", type=int, nargs="+", default=[12, 25, 50, 1000])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    model = graph2text.load(options.model, precision=options.precision)
    for name in options.parts:
        parts[name](model, options)


if __name__ == "__main__":
    main()
