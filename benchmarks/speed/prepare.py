"""The corpora and models of the benchmark, and the same for the peers. It runs in the work folder."""

import gzip
import json
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import common
import torch
from common import write
from safetensors.torch import save_file

import graph2text
from graph2text.cli import main
from graph2text.core.devices import CPU
from graph2text.core.example import Example
from graph2text.corpus.vocabulary import UNKNOWN
from graph2text.formats.datasets.jsonl import dumps
from graph2text.kinds.backbone.lora import merge_lora
from graph2text.kinds.backbone.t5 import rename
from graph2text.kinds.sequence.generation import length_limit
from graph2text.models import folder as model_folder
from graph2text.models.locate import locate
from graph2text.prepared.corpus import PreparedCorpus

MAX_ITEMS = 1000  # of WebNLG and Multi30k


def g2t(*arguments: object) -> None:
    main([str(argument) for argument in arguments], standalone_mode=False)


def shuffled(items: Sequence) -> list:
    return random.Random(0).sample(items, len(items))[:MAX_ITEMS]


def sick(corpora: str) -> None:
    """JoeyNMT gets our own pieces of the linearised graph and of the text, as words."""
    folder = Path(corpora, "amr", "sick-silver")
    g2t("preprocess", "--train", folder / "train.amr.gz", "--dev", folder / "dev.amr.gz", "--out", "sick")
    corpus = PreparedCorpus(Path("sick"))
    items = (corpus.train[i] for i in range(len(corpus.train)))
    pairs = ({"source": item.linear.tolist(), "target": item.target[:-1].tolist()} for item in items)
    write("sick.jsonl", [*map(json.dumps, pairs)])
    write("vocabulary.txt", ["<unk>", "<pad>", "<s>", "</s>", *map(str, range(len(corpus.codec.vocabulary)))])


def webnlg(corpora: str) -> None:
    """transformers gets our own pieces, with its <unk> for each that we add."""
    examples = shuffled(list(graph2text.read(Path(corpora, "webnlg", "v3.0-en", "train.tar.gz"))))
    write("pairs.jsonl", [dumps(replace(example, texts=example.texts[:1])) for example in examples])
    g2t("preprocess", "--task", "kg", "--backbone", common.T5, "--train", "pairs.jsonl", "--out", "webnlg")
    corpus = PreparedCorpus(Path("webnlg"))
    rows = corpus.codec.vocabulary.rows

    def theirs(ids: Sequence[int]) -> list[int]:
        return [rows[i] if i < len(rows) else rows[0] for i in ids]

    items = (corpus.train[i] for i in range(len(corpus.train)))
    write(
        "webnlg.jsonl", [json.dumps({"source": theirs(i.nodes), "target": theirs(i.target)}) for i in items]
    )


def captions(corpora: str) -> None:
    """One step changes nothing: the model has its adapters, and still equals the peers' t5-small."""
    files = (Path(corpora, "nmt", "multi30k", f"dev.{language}.gz") for language in ("en", "de"))
    sides = (gzip.decompress(path.read_bytes()).decode().split("\n")[:-1] for path in files)
    pairs = shuffled(list(zip(*sides, strict=True)))
    for i, language in enumerate(("en", "de")):
        write(f"captions.{language}", [pair[i] for pair in pairs])
        write(f"few.{language}", [pair[i] for pair in pairs[:4]])
    sides = "--train", "few.en", "--train-target", "few.de", "--dev", "few.en", "--dev-target", "few.de"
    g2t(
        "preprocess",
        "--task",
        "nmt",
        "--backbone",
        common.T5,
        "--prompt",
        common.PROMPT,
        *sides,
        "--out",
        "few",
    )
    g2t("train", "few", "--out", "t5", "--steps", 1, "--set", "learning_rate=1e-20", "--device", "cpu")
    sentences = graph2text.read("captions.en", format="text")
    examples = [replace(example, texts=[pair[1]]) for example, pair in zip(sentences, pairs, strict=True)]
    write_inputs("captions", examples, model_folder.ModelConfig.load(Path("t5")).codec)


def ready(corpora: str, name: str) -> None:
    """The peer gets the backbone with the low-rank weights merged, and with our vocabulary."""
    import transformers

    config, model = model_folder.load(locate(name), CPU)
    examples = shuffled(list(graph2text.read(Path(corpora, "webnlg", "v3.0-en", "dev.tar.gz"))))
    write_inputs("ready", examples, config.codec)

    merge_lora(model)
    ours, backbone = model.state_dict(), config.codec.settings.backbone
    ours["embedding.weight"] = torch.cat([ours["embedding.weight"], ours["added"]])
    if "output.weight" in ours:  # an added piece gets the score of <unk>
        unknown = ours["output.weight"][UNKNOWN].expand_as(ours["added"])
        ours["output.weight"] = torch.cat([ours["output.weight"], unknown])
    theirs = transformers.T5Config.from_pretrained(backbone, vocab_size=len(ours["embedding.weight"]))
    with torch.device("meta"):
        names = list(transformers.T5ForConditionalGeneration(theirs).state_dict())
    # Renaming the numbers of their weights tells which of them make up each of ours.
    weights, numbers = {}, {name: torch.tensor([i]) for i, name in enumerate(names)}
    for key, parts in rename(numbers, config.codec.shape).items():
        weights |= {names[i]: x.clone() for i, x in zip(parts, ours[key].chunk(len(parts)), strict=True)}
    theirs.save_pretrained("merged")
    save_file(weights, "merged/model.safetensors")
    transformers.AutoTokenizer.from_pretrained(backbone).save_pretrained("merged")
    Path("pieces.json").write_text(json.dumps(config.codec.vocabulary.pieces))


def write_inputs(name: str, examples: Sequence[Example], codec) -> None:
    write(f"{name}-graphs.jsonl", [*map(dumps, examples)])
    lines = []
    for example in examples:
        item, text = codec.encode(example), " ".join(node.label for node in example.graph.nodes)
        fields = {"text": text, "source": item.nodes.tolist(), "limit": length_limit(item)}
        lines.append(json.dumps(fields | {"references": example.texts}))
    write(f"{name}.jsonl", lines)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
