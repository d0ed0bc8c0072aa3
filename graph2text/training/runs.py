"""The runs of a sweep on disk.

sweep.json                   marks the folder as a sweep's
VARIANT/seed-N/model/        as `g2t train` leaves it; the table does not need it
VARIANT/seed-N/output.txt    its text for each item
VARIANT/seed-N/run.json      how it is trained and, once it is finished, what it decoded and what it cost
"""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.plugins import Plugin
from graph2text.settings import Training
from graph2text.training import checkpoint

MANIFEST, RECORD, OUTPUT = "sweep.json", "run.json", "output.txt"
VERSION = 1
HARMLESS = ("backend", "snapshots", "tensorboard")  # settings that do not change what a run learns


@dataclass(frozen=True)
class RunRecord:
    corpus: str  # the prepared corpus's fingerprint
    start: str  # the checksum of the weights that it is fine-tuned from
    settings: dict[str, Any]
    plugins: list[Plugin]
    decoded: str = ""  # the checksum of the input, once the output is written
    parameters: int = 0  # the number of trained parameters
    seconds: float = 0  # of training
    device: str = ""


@dataclass(frozen=True)
class SweepRun:
    """One variant under one seed."""

    variant: str
    sweep: Path
    data: Path
    start: Path | None
    settings: Training
    plan: RunRecord

    def __str__(self) -> str:
        return f"{self.variant}, seed {self.settings.seed}"

    def with_seed(self, seed: int) -> "SweepRun":
        plan = replace(self.plan, settings=self.plan.settings | {"seed": seed})
        return replace(self, settings=self.settings.model_copy(update={"seed": seed}), plan=plan)

    @property
    def folder(self) -> Path:
        return self.sweep / folder_name(self.variant) / f"seed-{self.settings.seed}"

    @property
    def model(self) -> Path:
        return self.folder / "model"

    def record(self) -> RunRecord | None:
        if not (self.folder / RECORD).is_file():
            return None
        fields = storage.read_manifest(self.folder / RECORD, VERSION, "a run")
        with storage.reading(self.folder / RECORD):
            return storage.typed(RunRecord, fields)

    def save(self, record: RunRecord) -> None:
        storage.write_manifest(self.folder / RECORD, VERSION, asdict(record))

    def result(self, decoded: str) -> RunRecord | None:
        """Its record, if it is finished and its output is of that input."""
        record = self.record()
        return record if record and record.decoded == decoded and (self.folder / OUTPUT).is_file() else None

    def outputs(self, count: int) -> list[str]:
        with storage.reading(self.folder / OUTPUT):
            *texts, _ = (self.folder / OUTPUT).read_bytes().decode().split("\n")
            if len(texts) != count:
                raise ValueError(f"it has {len(texts)} lines, and the input has {count} items")
        return texts

    def require_same(self) -> None:
        """Refuse a folder that holds work done in another way, as its row would then be false."""
        before, now = self.record(), self.plan
        if not before or not (before.decoded or checkpoint.exists(self.model)):
            return
        changes = [
            f"{key} was {value}, not {now.settings[key]}"
            for key, value in before.settings.items()
            if key not in HARMLESS and now.settings.get(key, value) != value
        ]
        changes += ["its corpus was another"] * (before.corpus != now.corpus)
        changes += ["it began with other weights"] * (before.start != now.start)
        changes += [f"the {p.kind} `{p.name}` has been edited since" for p in before.plugins if p.is_edited]
        if changes:
            cause = f"this run was trained in another way ({'; '.join(changes)})"
            remedy = f"rename the variant, delete its folder, or choose another {option('out')}"
            raise UserError(f"{cause}; {remedy}", self.folder)


def folder_name(variant: str) -> str:
    """
    >>> folder_name("attention=dot subgraphs=+two_hops"), folder_name("../w/o BPE")
    ('attention=dot_subgraphs=+two_hops', '_w_o_BPE')
    """
    return re.sub(r"^\.+[^\w.=+,-]*|[^\w.=+,-]+", "_", variant)


def claim_sweep(folder: Path) -> None:
    """Allow a new or empty folder, or that of a sweep."""
    names = storage.contents(folder)
    if names and MANIFEST not in names:
        raise UserError(
            f"this folder holds something other than a sweep; choose another {option('out')}", folder
        )
    if not names:
        storage.write_manifest(folder / MANIFEST, VERSION, {})
