"""Store a checker's own outputs on the dev sets: python -m recipes.checker.judgements CORPORA MODEL OUT.pkl

With them, the rules around the network can be scored and calibrated in seconds.
"""

import argparse
import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from graph2text.checking.checker.model import Calibration, Checker
from graph2text.checking.facts import check_texts
from graph2text.checking.passages import Judgement, Passage
from graph2text.tasks import TASKS
from recipes.checker.dev import SETS, read_cases


class StoredJudge:
    """Asks the network only about new passages. What it stores is not calibrated."""

    def __init__(self, folder: Path, path: Path, device: str = "cpu") -> None:
        self.checker, self.path = Checker.load(folder).for_inference(device), path
        self.calibration, self.checker.calibration = self.checker.calibration, Calibration()
        self.known: dict[tuple, tuple] = pickle.loads(path.read_bytes()) if path.exists() else {}

    def __call__(self, passages: Sequence[Passage]) -> list[Judgement]:
        keys = [(passage.text, tuple(map(tuple, passage.triples))) for passage in passages]
        new = {key: passage for key, passage in zip(keys, passages, strict=True) if key not in self.known}
        for key, found in zip(new, self.checker.judge(list(new.values())), strict=True):
            self.known[key] = found.statuses, (255 * found.places).astype(np.uint8), found.marks, found.spans
        if new:
            self.path.write_bytes(pickle.dumps(self.known))
        fitted = self.calibration
        return [
            Judgement(
                _calibrated(statuses, fitted.status_temperature, fitted.status_shifts),
                places / 255,
                _calibrated(marks, fitted.mark_temperature, fitted.mark_shifts),
                spans,
            )
            for statuses, places, marks, spans in map(self.known.__getitem__, keys)
        ]


def _calibrated(probabilities: np.ndarray, temperature: float, shifts: Sequence[float]) -> np.ndarray:
    odds = probabilities ** (1 / temperature) * np.exp(shifts)
    return odds / odds.sum(axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpora", "model", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1, help="take every Nth text")
    options = parser.parse_args()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for each shape
    judge = StoredJudge(options.model, options.out, options.device)
    for name in SETS:
        cases = read_cases(options.corpora, name)[:: options.every]
        check_texts([case.example for case in cases], [case.text for case in cases], TASKS["kg"], judge)


if __name__ == "__main__":
    main()
