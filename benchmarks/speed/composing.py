"""A CSV of 8 columns to a CSV with texts: the composer against pyrealb and one Jinja template.

    python -m benchmarks.speed.composing [--rows N]

The rows are synthetic, and their names, weights and prices hardly repeat. Our side is the whole command on
all cores, start included. A peer has one core, and its start is left out; pyrealb writes only some rows.
"""

import csv
import datetime
import json
import os
import random
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import click
import psutil

ROWS = 1_000_000
PEERS = {
    "compose_pyrealb": ("pyrealb", 100),
    "compose_jinja": ("jinja", 1),
}  # and the share of rows, as 1 in N
COLUMNS = ("name", "origin", "cylinders", "weight_lb", "mpg", "price_usd", "release_date", "in_stock")
MAKES = "Velm Osk Fennick Harbour Lindqvist Morrel Zorvia Tarn".split()
MODELS = "Tourer Coupe Sprint Ranger Estate Roadster".split()
G2T = [sys.executable, "-m", "graph2text"]


def write_table(path: Path, count: int) -> None:
    draw = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for number in range(count):
            writer.writerow(
                [
                    f"{draw.choice(MAKES)} {draw.choice(MODELS)} {number + 100}",
                    draw.choice(["Japan", "Germany", "Italy", "France", "Sweden", "South Korea"]),
                    draw.choice([3, 4, 4, 6, 8]),
                    draw.randrange(1600, 5200),
                    round(draw.uniform(9, 47), 1),
                    f"{draw.uniform(8_000, 90_000):.2f}",
                    datetime.date(1970, 1, 1) + datetime.timedelta(draw.randrange(20_000)),
                    draw.choice(["yes", "no"]),
                ]
            )


def run_ours(table: Path, out: Path) -> dict[str, float]:
    """The memory is the highest sum over its processes, which counts shared pages more than once."""
    before, start, peak = _cpu_of_children(), time.perf_counter(), 0
    process = psutil.Popen([*G2T, "decode", "en-kg", table, "--out", out], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(
                peak, sum(own.memory_info().rss for own in [process, *process.children(recursive=True)])
            )
        time.sleep(0.1)
    if process.returncode:
        raise click.ClickException(f"{' '.join(map(str, process.args))} failed")
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "cpu_seconds": _cpu_of_children() - before, "peak_mb": peak / 2**20}


def run_peer(python: Path | str, peer: str, table: Path, count: int) -> dict[str, float]:
    command = [
        python,
        Path(__file__).with_name("rows.py"),
        peer,
        table,
        table.with_name(f"{peer}.csv"),
        str(count),
    ]
    return dict(
        zip(("seconds", "cpu_seconds"), map(float, subprocess.check_output(command).split()), strict=True)
    )


def first_seconds(table: Path, clock: str, *command: str) -> float:
    """The median of five runs of a command on a table of one row."""
    times = []
    for _ in range(5):
        before, start = _cpu_of_children(), time.perf_counter()
        subprocess.run([*G2T, *command, table], check=True, capture_output=True)
        times.append(time.perf_counter() - start if clock == "seconds" else _cpu_of_children() - before)
    return median(times)


def measure(work: Path, python: Path | str, count: int, clock: str = "seconds") -> dict[str, float]:
    """Under each of PEERS' keys, our rows a second over theirs."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    write_table(table := work / "cars.csv", count)
    write_table(one := work / "car.csv", 1)
    first = {
        "compose_first_text_seconds": first_seconds(one, clock, "decode", "en-kg"),
        "inspect_seconds": first_seconds(one, clock, "inspect"),
    }
    ours = run_ours(table, work / "described.csv")
    results = {"compose_rows_a_second": count / ours[clock], "compose_peak_mb": ours["peak_mb"]}
    for key, (peer, one_in) in PEERS.items():
        share = max(count // one_in, 1)
        results[f"{peer}_rows_a_second"] = rate = share / run_peer(python, peer, table, share)[clock]
        results[key] = results["compose_rows_a_second"] / rate
    return results | first


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@click.command(help=__doc__)
@click.option("--rows", default=ROWS)
@click.option("--python", default=sys.executable, help="An interpreter that has pyrealb and Jinja.")
@click.option("--work", default="runs/speed", type=click.Path(path_type=Path))
@click.option("--cpu-time", is_flag=True, help="For a busy machine. It adds up the time of all cores.")
def main(rows: int, python: str, work: Path, cpu_time: bool) -> None:
    work.mkdir(parents=True, exist_ok=True)
    results = measure(work, python, rows, "cpu_seconds" if cpu_time else "seconds")
    click.echo(json.dumps({key: round(value, 2) for key, value in results.items()}, indent=2))


if __name__ == "__main__":
    main()
