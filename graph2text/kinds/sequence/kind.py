from typing import Any

from graph2text.kinds.interface import Kind
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.settings.sequence import PRESETS, SequenceSettings

OPTIONS = frozenset(
    {"length_penalty", "break_loops", "n_best", "sample", "faithful", "verify", "ensemble", "precision"}
)


def _defaults(codec: SequenceCodec, preset: str) -> dict[str, Any]:
    for_task = codec.task.small if preset == "small" else {}
    return {"subgraphs": codec.subgraphs, **PRESETS[preset], **for_task}


SEQUENCE = Kind(
    name="sequence",
    serves=lambda settings: not settings.backbone,
    settings=SequenceSettings,
    presets=PRESETS,
    defaults=_defaults,
    options=OPTIONS,
    codec=SequenceCodec,
    network_class="graph2text.kinds.sequence.network:HetGTModel",
    objective_class="graph2text.kinds.sequence.objective:SequenceObjective",
    generator_class="graph2text.kinds.sequence.generation:SequenceGenerator",
    probe_class="graph2text.kinds.sequence.probe:SequenceProbe",
)
