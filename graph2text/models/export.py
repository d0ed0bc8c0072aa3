"""A model for others to use: only what decoding needs, in half precision, with a card for a hub."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from graph2text.core import storage
from graph2text.core.devices import CPU
from graph2text.core.errors import UserError, option
from graph2text.models import folder as model_folder
from graph2text.models.weights import save_tensors

CARD = "README.md"


def export(source: Path, out: Path) -> None:
    if storage.contents(out):
        raise UserError(f"this folder is not empty; choose a new {option('out')}", out)
    config, model = model_folder.load(source, CPU)
    weights = {name: x.half() if x.is_floating_point() else x for name, x in model.stored_weights().items()}
    if not all(x.isfinite().all() for x in weights.values()):
        raise UserError("these weights are too large for half precision; share the folder as it is", source)
    with storage.scratch(out) as new:
        replace(config, codec=config.codec.without_personal_data()).save(new, exporting=True)
        save_tensors(new / model_folder.WEIGHTS, weights)
        if (source / CARD).is_file():
            shutil.copyfile(source / CARD, new / CARD)
        else:
            storage.write_bytes(new / CARD, _card(config, model.title, source).encode())
        # The manifest comes last, so that a part of a model is never taken for one.
        for name in sorted(storage.contents(new), key=lambda name: name == model_folder.MANIFEST):
            (new / name).replace(out / name)


def _card(config: model_folder.ModelConfig, title: str, source: Path) -> str:
    backbone, task = config.codec.settings.backbone, config.codec.task
    lines = ["---", "library_name: graph2text", "pipeline_tag: text-generation"]
    if backbone and not Path(backbone).exists():
        lines.append(f"base_model: {json.dumps(backbone)}")
    lines += ["---", "", f"# Text from {task.reads}", "", f"This is {title}, trained with graph2text.", ""]
    lines += ["```sh", "g2t decode hf://OWNER/NAME INPUT", "```", "", "## Scores", "", _score(source), ""]
    for heading in ("Training data and credit", "Licence", "Known failures"):
        lines += [f"## {heading}", "", "<!-- Write this before you share the model. -->", ""]
    lines += ["## Settings", "", f"`{model_folder.MANIFEST}` lists every setting of its training.", ""]
    return "\n".join(lines)


def _score(source: Path) -> str:
    log = source / model_folder.LOG
    if not log.is_file():
        return "None was recorded."
    with storage.reading(log):
        best = max(float(json.loads(line)["dev_bleu"]) for line in log.read_bytes().splitlines())
    return f"Its lower-cased BLEU on its own dev set was {best:.1f}, with greedy decoding."
