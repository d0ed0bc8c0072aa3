"""What every contestant shares. Each runs in a process of its own, in the benchmark's work folder."""

import json
import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

WIDTH, FEED_FORWARD, HEADS, LAYERS, DROPOUT = 256, 1024, 4, 3, 0.1
BATCH, BEAM, EPOCHS = 64, 5, 5
TIMED = 1280  # graphs in a timed epoch
T5, PROMPT, CAPTIONS = "google-t5/t5-small", "translate English to German:", 128


def lines(name: str) -> list[str]:
    return Path(name).read_text(encoding="utf-8").split("\n")[:-1]


def report(count: int, work: Callable[[], Any], warm_up: Callable[[], Any], **more: Any) -> None:
    """Print the items a second of `work`, the process's peak memory, and any texts that it gives."""
    warm_up()
    start = time.perf_counter()
    texts = work()
    rate = count / (time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"rate": rate, "peak_mb": peak, "texts": texts, **more}))
