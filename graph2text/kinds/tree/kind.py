from graph2text.kinds.interface import Kind
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.settings.tree import PRESETS, TreeSettings
from graph2text.tasks import TASKS

TREE = Kind(
    name="tree",
    serves=lambda settings: TASKS[settings.task].realizes and not settings.backbone,
    settings=TreeSettings,
    presets=PRESETS,
    defaults=lambda codec, preset: dict(PRESETS[preset]),
    options=frozenset({"lifting", "lemmas", "conllu", "n_best", "ensemble", "language_model"}),
    codec=TreeCodec,
    network_class="graph2text.kinds.tree.network:Realizer",
    objective_class="graph2text.kinds.tree.objective:TreeObjective",
    generator_class="graph2text.kinds.tree.generation:TreeGenerator",
    probe_class="graph2text.kinds.tree.probe:TreeProbe",
)
