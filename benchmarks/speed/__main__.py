"""Measure graph2text and its peers in turn, on the CPU. `make bench` sets it up; see docs/speed.md."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import click
import sacrebleu

from graph2text.prepared.corpus import PreparedCorpus

HERE = Path(__file__).parent.absolute()
CONTESTANTS = {
    "Transformer": "ours train transformer",
    "HetGT": "ours train hetgt",
    "JoeyNMT": "peers train_joeynmt",
    "HetGT, decoding": "ours decode hetgt sick/dev.jsonl fp32",
    "JoeyNMT, decoding": "peers decode_joeynmt",
    "t5-small": "ours decode t5 captions.en fp32",
    "transformers": "peers decode_transformers",
    "CTranslate2": "peers decode_ctranslate2 fp32",
    "t5-small, int8": "ours decode t5 captions.en int8",
    "CTranslate2, int8": "peers decode_ctranslate2 int8",
}
RATIOS = {
    "train_baseline": ("Transformer", "JoeyNMT"),
    "train_hetgt": ("HetGT", "JoeyNMT"),
    "decode_joeynmt": ("HetGT, decoding", "JoeyNMT, decoding"),
    "decode_transformers": ("t5-small", "transformers"),
    "decode_ctranslate2": ("t5-small", "CTranslate2"),
    "decode_ctranslate2_int8": ("t5-small, int8", "CTranslate2, int8"),
}


def bleu(name: str, texts: list[str], work: Path) -> float:
    """It shows that the two sides of a ratio write about as well, and so about as much."""
    if not name.endswith("decoding"):
        return sacrebleu.corpus_bleu(
            texts, [(work / "captions.de").read_text("utf-8").split("\n")[:-1]]
        ).score
    corpus = PreparedCorpus(work / "sick")
    if name.startswith("JoeyNMT"):
        pieces = ([int(word) for word in text.split() if word.isdigit()] for text in texts)
        texts = [
            corpus.codec.decode(ids, corpus.codec.encode(e))
            for ids, e in zip(pieces, corpus.dev, strict=True)
        ]
    return sacrebleu.corpus_bleu(texts, [[e.texts[0] for e in corpus.dev]], lowercase=True).score


@click.command(help=__doc__)
@click.option(
    "--corpora", envvar="G2T_CORPORA", required=True, type=click.Path(exists=True, resolve_path=True)
)
@click.option(
    "--peers", default=".venv-peers", type=click.Path(exists=True, path_type=Path), help="Their environment."
)
@click.option(
    "--work", default="runs/speed", type=click.Path(path_type=Path), help="Keeps the trained models."
)
@click.option("--threads", default=os.cpu_count())
@click.option("--repeats", default=3)
@click.option("--only", multiple=True, type=click.Choice(list(RATIOS)))
@click.option("--json", "as_json", is_flag=True)
def main(
    corpora: str, peers: Path, work: Path, threads: int, repeats: int, only: tuple, as_json: bool
) -> None:
    pythons = {"ours": sys.executable, "peers": peers.absolute() / "bin" / "python"}
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}

    def call(*command: object) -> str:
        done = subprocess.run([*map(str, command)], cwd=work, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise click.ClickException(done.stderr)
        return done.stdout.rstrip().rpartition("\n")[2]

    def contest(side: str, *arguments: str) -> str:
        return call(pythons[side], HERE / f"{side}.py", *arguments)

    def seconds(*arguments: str) -> float:
        start = time.perf_counter()
        call(sys.executable, *arguments)
        return time.perf_counter() - start

    work.mkdir(parents=True, exist_ok=True)
    for side, arguments in {"ours": [corpora], "peers": []}.items():
        if not (work / f"{side}.ready").exists():
            click.echo(f"Training the models of {side}.py", err=True)
            contest(side, "prepare", *arguments)
            (work / f"{side}.ready").touch()

    ratios = {key: pair for key, pair in RATIOS.items() if key in (only or RATIOS)}
    runs: dict[str, list[dict]] = {name: [] for pair in ratios.values() for name in pair}
    delays = []
    for _ in range(repeats):
        for name, found in runs.items():
            found.append(json.loads(contest(*CONTESTANTS[name].split())))
            click.echo(f"{name}: {found[-1]['rate']:.1f} a second", err=True)
        imports = seconds("-c", "import graph2text.graphs._dgl")
        delays.append(
            seconds("-m", "graph2text", "decode", "hetgt", "one.jsonl", "--device", "cpu") - imports
        )

    details = {}
    for name, found in runs.items():
        rates, last = [run["rate"] for run in found], found[-1]
        details[name] = {
            "rate": median(rates),
            "lowest": min(rates),
            "highest": max(rates),
            "peak_mb": last["peak_mb"],
        }
        if last["texts"]:
            details[name]["bleu"] = bleu(name, last["texts"], work)
        if "peak_rate" in last:
            details[name]["percent_of_peak"] = 100 * median(rates) / max(run["peak_rate"] for run in found)
    results = {key: details[ours]["rate"] / details[theirs]["rate"] for key, (ours, theirs) in ratios.items()}
    results["first_sentence_seconds"] = median(delays)
    if as_json:
        click.echo(json.dumps(results | {"threads": threads, "contestants": details}))
        return
    for name, figures in details.items():
        click.echo(f"{name:24}" + "  ".join(f"{key} {value:.1f}" for key, value in figures.items()))
    for key, value in results.items():
        click.echo(f"{key:24}{value:.2f}")


if __name__ == "__main__":
    main()
