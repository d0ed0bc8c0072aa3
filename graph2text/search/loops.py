"""Keeping a search out of loops such as "as well as well as well as"."""

import torch
from torch import Tensor

from graph2text.search.beam import Scorer

LONGEST_CYCLE = 32  # pieces
TURNS = 3
SHORTEST_LOOP = 8  # pieces; "www" and "1000000" are too short to be loops


class LoopBreaker:
    """Forbids the piece that would make a loop: the same pieces, TURNS times in a row."""

    def __init__(self, scorer: Scorer, count: int, device: torch.device) -> None:
        self.scorer = scorer
        periods = torch.arange(1, LONGEST_CYCLE + 1, device=device)
        self.fatal_runs = (TURNS * periods).clamp(min=SHORTEST_LOOP) - periods
        # Column p - 1 of each beam's row: the piece p places back, and how many of the latest
        # pieces have each equalled the one p places before them.
        self.recent = torch.full((count, LONGEST_CYCLE), -1, device=device)
        self.runs = torch.zeros_like(self.recent)

    def step(self, previous: Tensor) -> Tensor:
        newest = previous.reshape(-1, 1)
        self.runs = (self.runs + 1) * (self.recent == newest)
        self.recent = torch.cat([newest, self.recent[:, :-1]], dim=1)
        log_probs = self.scorer.step(previous)
        penalty = torch.where(self.runs + 1 >= self.fatal_runs, -torch.inf, 0.0)
        return log_probs.flatten(0, 1).scatter_add_(1, self.recent.clamp(min=0), penalty).view_as(log_probs)

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.scorer.select(items, rows)
        self.recent, self.runs = self.recent[rows], self.runs[rows]
