"""Race graph2text against its peers on the CPU. `make bench` sets it up; see docs/speed.md."""

import hashlib
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import median

import click
import sacrebleu
import torch

from benchmarks.speed import composing
from graph2text.core.environment import HUGE_PAGES
from graph2text.models.locate import locate

HERE = Path(__file__).parent.absolute()
# A CPU that only emulates bf16 takes many minutes for a round in it.
PRECISIONS = ("bf16", "fp32") if torch.cpu._is_avx512_bf16_supported() else ("fp32",)
HEADER = """\
| Key | Items a second: ours, theirs | Ratio (range) | Peak MB | Pieces a text | BLEU | Their setting |
|---|---|---|---|---|---|---|"""


@dataclass(frozen=True)
class Row:
    data: str  # the function of prepare.py
    count: int  # items in a round
    ours: str  # a function of ours.py and its arguments
    theirs: dict[str, str]  # the same of peers.py, for each of their settings; the fastest counts
    by_piece: bool = False  # the two sides write other texts, so the ratio is of pieces a second


def threadings(command: str) -> dict[str, str]:
    return {f"`{name}_threads`": f"{command} {name}" for name in ("intra", "inter")}


ROWS = {
    "train_hetgt": Row("sick", 768, "train_hetgt", {"sorted batches": "train_joeynmt"}),
    "train_t5": Row("webnlg", 96, "train_t5", {name: f"train_peft {name}" for name in PRECISIONS}),
    "decode_transformers": Row(
        "captions", 64, "decode t5 captions fp32", {"sorted batches": "decode_transformers"}
    ),
    "decode_ctranslate2": Row(
        "captions", 128, "decode t5 captions fp32", threadings("decode_ctranslate2 float32")
    ),
    "decode_ctranslate2_int8": Row(
        "captions", 128, "decode t5 captions int8", threadings("decode_ctranslate2 int8")
    ),
    "decode_ready": Row("ready", 32, "decode {ready} ready int8", threadings("decode_ready"), by_piece=True),
}
CONVERSIONS = {"captions": "convert_t5", "ready": "convert_ready"}


@dataclass(frozen=True)
class Bench:
    corpora: str
    peers: Path
    ready: str
    work: Path
    threads: int
    rounds: int
    clock: str

    def start(self, script: str, *arguments: object) -> subprocess.Popen:
        """graph2text asks torch for huge pages, so the peers get them too."""
        python = self.peers / "bin" / "python" if script == "peers" else sys.executable
        with (self.work / "errors.log").open("a") as log:
            return subprocess.Popen(
                [python, HERE / f"{script}.py", *map(str, arguments)],
                cwd=self.work,
                env=os.environ | HUGE_PAGES | {"OMP_NUM_THREADS": str(self.threads), "G2T_CACHE": "cache"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def failure(self, process: subprocess.Popen) -> click.ClickException:
        return click.ClickException(f"{' '.join(map(str, process.args))} failed; see {self.work}/errors.log")

    def run(self, script: str, *arguments: object) -> str:
        process = self.start(script, *arguments)
        output, _ = process.communicate()
        if process.returncode:
            raise self.failure(process)
        return output

    def answer(self, process: subprocess.Popen) -> str:
        if line := process.stdout.readline():
            return line
        raise self.failure(process)

    def prepare(self, data: str) -> None:
        """Once for a work folder, and again for another ready model."""
        done, model = self.work / f"{data}.done", [self.ready] if data == "ready" else []
        weights = b"".join((locate(name) / "weights.safetensors").read_bytes() for name in model)
        checksum = hashlib.sha256(weights).hexdigest()
        if done.exists() and done.read_text() == checksum:
            return
        click.echo(f"Preparing {data}", err=True)
        self.run("prepare", data, self.corpora, *model)
        if data in CONVERSIONS:
            self.run("peers", CONVERSIONS[data])
        done.write_text(checksum)

    def race(self, row: Row, count: int) -> dict[str, list[dict]]:
        """Each contestant's rounds. They warm up one after another, and then take turns."""
        commands = {"ours": ["ours", *(word.format(ready=self.ready) for word in row.ours.split())]}
        commands |= {name: ["peers", *command.split()] for name, command in row.theirs.items()}
        if row.ours.endswith("int8"):
            self.run("ours", "round_weights", commands["ours"][2])
        with ExitStack() as stack:
            processes = {}
            for name, command in commands.items():
                processes[name] = stack.enter_context(self.start(*command, count))
                self.answer(processes[name])
            rounds: dict[str, list[dict]] = {name: [] for name in commands}
            for number in range(self.rounds):
                for name, process in processes.items():
                    print(number, file=process.stdin, flush=True)
                    rounds[name].append(json.loads(self.answer(process)))
        return rounds

    def measure(self, row: Row, count: int) -> dict:
        sides = {name: self.summary(row, count, rounds) for name, rounds in self.race(row, count).items()}
        ours = sides.pop("ours")
        setting = max(sides, key=lambda name: median(sides[name]["speeds"]))
        ratios = [a / b for a, b in zip(ours["speeds"], sides[setting]["speeds"], strict=True)]
        return {"ratio": median(ratios), "ratios": ratios, "ours": ours, "setting": setting, "theirs": sides}

    def summary(self, row: Row, count: int, rounds: list[dict]) -> dict:
        figures = {
            "rate": median(count / one[self.clock] for one in rounds),
            "speeds": [(one["pieces"] if row.by_piece else count) / one[self.clock] for one in rounds],
            "peak_mb": rounds[-1]["peak_mb"],
        }
        if texts := [text for one in rounds for text in one.get("texts", ())]:
            lines = (self.work / f"{row.data}.jsonl").read_bytes().splitlines()[: len(texts)]
            references = list(zip_longest(*(json.loads(line)["references"] for line in lines)))
            figures["bleu"] = sacrebleu.corpus_bleu(texts, references, lowercase=True).score
            figures["pieces"] = sum(one["pieces"] for one in rounds) / len(texts)
        return figures


def table_row(key: str, result: dict) -> str:
    sides, ratios = (result["ours"], result["theirs"][result["setting"]]), result["ratios"]

    def both(name: str, form: str) -> str:
        return ", ".join(format(side[name], form) for side in sides if name in side)

    ratio = f"{result['ratio']:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    cells = both("rate", ".1f"), ratio, both("peak_mb", ".0f"), both("pieces", ".1f"), both("bleu", ".1f")
    return f"| `{key}` | {' | '.join(cells)} | {result['setting']} |"


@click.command(help=__doc__)
@click.option(
    "--corpora", envvar="G2T_CORPORA", required=True, type=click.Path(exists=True, resolve_path=True)
)
@click.option(
    "--peers", default=".venv-peers", type=click.Path(exists=True, path_type=Path), help="Their environment."
)
@click.option("--ready", default="en-kg", help="The model of decode_ready: a name, or an absolute path.")
@click.option("--work", default="runs/speed", type=click.Path(path_type=Path), help="Keeps the set-up.")
@click.option("--threads", default=os.cpu_count())
@click.option("--repeats", default=3, type=click.IntRange(0), help="Rounds; 0 only sets up.")
@click.option("--scale", default=1.0, type=click.FloatRange(0.01, 5), help="Multiplies a round's items.")
@click.option("--only", multiple=True, type=click.Choice([*ROWS, "shares", "first_text", *composing.PEERS]))
@click.option("--cpu-time", is_flag=True, help="For a busy machine, with --threads 1.")
@click.option("--json", "as_json", is_flag=True, help="Print the ratios at the end, and no table.")
def main(
    corpora: str,
    peers: Path,
    ready: str,
    work: Path,
    threads: int,
    repeats: int,
    scale: float,
    only: tuple[str, ...],
    cpu_time: bool,
    as_json: bool,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    clock = "cpu_seconds" if cpu_time else "seconds"
    bench = Bench(corpora, peers.absolute(), ready, work, threads, repeats, clock)
    rows = {key: row for key, row in ROWS.items() if key in only or not only}
    if repeats * scale > 7.5:
        raise click.UsageError("the rounds would need more items than there are; lower --repeats or --scale")
    details = {}
    click.echo(HEADER, err=as_json)
    for key, row in rows.items():
        bench.prepare(row.data)
        if repeats:
            details[key] = bench.measure(row, max(round(row.count * scale), 1))
            click.echo(table_row(key, details[key]), err=as_json)
    results = {key: result["ratio"] for key, result in details.items()}
    if repeats and ("shares" in only or not only):
        for key in ("train_hetgt", "train_t5"):
            bench.prepare(ROWS[key].data)
            shares = bench.run("shares", key, max(round(ROWS[key].count * scale), 1))
            click.echo(f"\n{key}: {shares.strip()}", err=as_json)
    if repeats and ("first_text" in only or not only):
        bench.run("ours", "first_text")  # the first run rounds the weights
        delay = median(float(bench.run("ours", "first_text")) for _ in range(repeats))
        click.echo(f"\nen-amr's first text came {delay:.1f} s after torch was imported.", err=as_json)
        results["first_text_seconds"] = delay
    if repeats and (composing.PEERS.keys() & only or not only):
        composed = composing.measure(
            work, bench.peers / "bin" / "python", round(composing.ROWS * scale), clock
        )
        click.echo("".join(f"\n{key}: {value:,.2f}" for key, value in composed.items()), err=as_json)
        results |= composed
    if as_json:
        click.echo(json.dumps(results | {"threads": threads, "details": details}))


if __name__ == "__main__":
    main()
