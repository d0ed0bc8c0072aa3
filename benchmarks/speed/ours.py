"""graph2text on the same work, and the files that both sides read."""

import gzip
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import common
import torch
from common import BATCH, BEAM, lines, report
from torch.utils.flop_counter import FlopCounterMode

from graph2text.api.decoding import Decoding
from graph2text.api.loading import LoadedModel
from graph2text.cli import main
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import SequenceSettings
from graph2text.training.trainer import Trainer

SIZES = {"width": common.WIDTH, "feed_forward": common.FEED_FORWARD, "heads": common.HEADS}
SIZES |= {"encoder_layers": common.LAYERS, "decoder_layers": common.LAYERS, "dropout": common.DROPOUT}
SIZES |= {"copying": False, "average": 0, "precision": "fp32", "learning_rate": 2e-3, "warmup": 100}


def g2t(*arguments: object) -> None:
    main([str(argument) for argument in arguments], standalone_mode=False)


def write(name: str, rows: list[str]) -> None:
    Path(name).write_text("".join(row + "\n" for row in rows), encoding="utf-8")


def batch_tokens(corpus: PreparedCorpus) -> int:
    """As many batches in an epoch as JoeyNMT has."""
    return round(corpus.codec.sizes(corpus.train)[: common.TIMED].mean() * (BATCH + 0.5))


def prepare(corpora: str) -> None:
    """JoeyNMT gets our own pieces of the linearised graph and of the text, as words."""
    sick = Path(corpora, "amr", "sick-silver")
    g2t("preprocess", "--train", sick / "train.amr.gz", "--dev", sick / "dev.amr.gz", "--out", "sick")
    corpus = PreparedCorpus(Path("sick"))
    train = [corpus.train[i] for i in range(len(corpus.train))]
    dev = [corpus.codec.encode(example, example.texts[0]) for example in corpus.dev]
    for name, items in {"train": train, "timed": train[: common.TIMED], "dev": dev}.items():
        write(f"{name}.src", [" ".join(map(str, item.linear)) for item in items])
        write(f"{name}.trg", [" ".join(map(str, item.target[:-1])) for item in items])
    write("vocabulary.txt", ["<unk>", "<pad>", "<s>", "</s>", *map(str, range(len(corpus.codec.vocabulary)))])
    write("one.jsonl", lines("sick/dev.jsonl")[:1])
    pairs = [
        f"--set={key}={value}" for key, value in (SIZES | {"batch_tokens": batch_tokens(corpus)}).items()
    ]
    g2t("train", "sick", "--out", "hetgt", "--epochs", common.EPOCHS, "--device", "cpu", *pairs)

    files = (Path(corpora, "nmt", "multi30k", f"dev.{language}.gz") for language in ("en", "de"))
    sides = (gzip.decompress(path.read_bytes()).decode().split("\n")[: common.CAPTIONS] for path in files)
    captions = sorted(zip(*sides, strict=True), key=lambda pair: len(pair[0]))  # spares `generate` padding
    for i, language in enumerate(("en", "de")):
        write(f"captions.{language}", [pair[i] for pair in captions])
    backbone = "--task", "nmt", "--backbone", common.T5, "--prompt", common.PROMPT
    g2t(
        "preprocess",
        *backbone,
        "--train",
        "captions.en",
        "--train-target",
        "captions.de",
        "--out",
        "captions",
    )
    # One step that changes nothing: the model has its adapters, and still equals the peers' t5-small.
    g2t("train", "captions", "--out", "t5", "--steps", 1, "--set", "learning_rate=1e-20", "--device", "cpu")


def train(encoder: str) -> None:
    corpus = PreparedCorpus(Path("sick"))
    settings = SequenceSettings(**SIZES, encoder=encoder, batch_tokens=batch_tokens(corpus))
    with tempfile.TemporaryDirectory() as folder:
        run = Trainer(corpus, Path(folder), settings, torch.device("cpu"))
        run.kept = run.kept[: common.TIMED]
        steps = run.steps()

        def epoch() -> None:
            done = 0
            while done < common.TIMED:
                done += next(steps)

        with FlopCounterMode(display=False) as counter:
            epoch()
        x = torch.randn(2048, 2048)
        peak = 2 * len(x) ** 3 / min(timeit.repeat(lambda: x @ x, number=1, repeat=8))
        report(common.TIMED, epoch, lambda: None, peak_rate=common.TIMED * peak / counter.get_total_flops())
        steps.close()


def decode(model: str, path: str, precision: str) -> None:
    loaded = LoadedModel.open([model], device="cpu", precision=precision)
    decoding = Decoding(loaded, path, beam=BEAM, batch_size=BATCH)
    examples = list(decoding.items())

    def texts(count: int) -> list[str]:
        return [output.text for output in loaded.generator.generate(examples[:count], decoding.options)]

    report(len(examples), partial(texts, len(examples)), partial(texts, 8))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
