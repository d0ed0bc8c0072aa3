from typing import Any

from graph2text.kinds.interface import Kind
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.settings.tree import FIRST_PRESETS, PRESETS, TreeSettings
from graph2text.tasks import TASKS


def _defaults(codec: TreeCodec, preset: str) -> dict[str, Any]:
    """A corpus of format version 1 keeps the presets of its time, so that its runs still resume."""
    presets = PRESETS if codec.lexicon.tags else PRESETS | FIRST_PRESETS
    return dict(presets[preset])


TREE = Kind(
    name="tree",
    serves=lambda settings: TASKS[settings.task].realizes and not settings.backbone,
    settings=TreeSettings,
    presets=PRESETS,
    defaults=_defaults,
    options=frozenset({"lifting", "lemmas", "conllu", "n_best", "ensemble", "language_model"}),
    codec=TreeCodec,
    network_class="graph2text.kinds.tree.network:Realizer",
    objective_class="graph2text.kinds.tree.objective:TreeObjective",
    generator_class="graph2text.kinds.tree.generation:TreeGenerator",
    probe_class="graph2text.kinds.tree.probe:TreeProbe",
)
