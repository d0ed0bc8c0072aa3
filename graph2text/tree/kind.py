from graph2text.interface import Kind
from graph2text.settings.tree import PRESETS, TreeSettings
from graph2text.tasks import TASKS
from graph2text.tree.codec import TreeCodec

TREE = Kind(
    name="tree",
    serves=lambda settings: TASKS[settings.task].realizes and not settings.backbone,
    settings=TreeSettings,
    presets=PRESETS,
    defaults=lambda codec, preset: dict(PRESETS[preset]),
    options=frozenset({"lifting", "lemmas", "conllu", "n_best", "ensemble"}),
    codec=TreeCodec,
    network_class="graph2text.tree.network:Realizer",
    objective_class="graph2text.tree.objective:TreeObjective",
    generator_class="graph2text.tree.generation:TreeGenerator",
)
