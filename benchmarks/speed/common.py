"""What every contestant shares. Each runs in a process of its own, in the benchmark's work folder."""

import json
import os
import resource
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

WIDTH, FEED_FORWARD, HEADS, LAYERS, DROPOUT = 256, 1024, 4, 3, 0.1
BATCH, BEAM = 64, 5
T5, PROMPT = os.environ.get("G2T_T5", "google-t5/t5-small"), "translate English to German:"
RANK, T5_DROPOUT, T5_BATCH = 16, 0.05, 16
WARM_UP = 8  # items that are decoded before the clock starts
THREADS = int(os.environ.get("OMP_NUM_THREADS", 1))


def read(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").split("\n")[:-1]]


def write(name: str, lines: Sequence[str]) -> None:
    Path(name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def like_length(items: Sequence[dict], size: int) -> list[list[dict]]:
    """Sorted batches."""
    ordered = sorted(items, key=lambda item: max(len(item["source"]), len(item.get("target", ()))))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def race(work: Callable[[int], dict[str, Any]]) -> None:
    """Time `work` for each round whose number comes on standard input, and print what it gives."""
    print("ready", flush=True)
    for line in sys.stdin:
        start, cpu_start = time.perf_counter(), time.process_time()
        result = work(int(line))
        result |= {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu_start}
        result["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps(result), flush=True)


def race_training(epoch: Callable[[], Any]) -> None:
    """Each round is one more epoch, and the first is not timed."""

    def work(number: int) -> dict[str, Any]:
        epoch()
        return {}

    epoch()
    race(work)


def race_decoding(items: Sequence, count: int, decode: Callable[[Sequence], list[tuple[str, int]]]) -> None:
    """Each round has `count` items of its own. `decode` gives each one's text, and its length in pieces."""

    def work(number: int) -> dict[str, Any]:
        texts, lengths = zip(*decode(items[number * count : (number + 1) * count]), strict=True)
        return {"texts": texts, "pieces": sum(lengths)}

    decode(items[-WARM_UP:])
    race(work)
