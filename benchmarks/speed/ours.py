"""graph2text's side of each row, with its default settings but for the sizes."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import common
import torch
from common import BATCH, BEAM

Measure = Callable[[Callable[[], None]], None]  # takes what trains for one epoch
WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :polarity - :ARG0 b))"


def train_hetgt(count: str, measure: Measure = common.race_training) -> None:
    sizes = {"width": common.WIDTH, "feed_forward": common.FEED_FORWARD, "heads": common.HEADS}
    layers = {"encoder_layers": common.LAYERS, "decoder_layers": common.LAYERS}
    _train("sick", "small", sizes | layers | {"dropout": common.DROPOUT}, int(count), BATCH, measure)


def train_t5(count: str, measure: Measure = common.race_training) -> None:
    chosen = {"rank": common.RANK, "dropout": common.T5_DROPOUT}
    _train("webnlg", "lora", chosen, int(count), common.T5_BATCH, measure)


def _train(data: str, preset: str, chosen: dict, count: int, batch: int, measure: Measure) -> None:
    """On the first `count` items, in as many batches as the peer makes of them."""
    from graph2text.prepared.corpus import PreparedCorpus
    from graph2text.training.choices import choose_settings
    from graph2text.training.trainer import Trainer

    corpus = PreparedCorpus(Path(data))
    tokens = round(corpus.codec.sizes(corpus.train)[:count].mean() * (batch + 1))
    never = {"epochs": 10**6, "validate_every": 10**6}
    settings = choose_settings(corpus, None, preset, None, chosen | never | {"batch_tokens": tokens})
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(corpus, Path(folder), settings, torch.device("cpu"))
        trainer.kept = trainer.kept[:count]
        steps = trainer.steps()

        def epoch() -> None:
            done = 0
            while done < count:
                done += next(steps)

        measure(epoch)
        steps.close()


def decode(model: str, data: str, precision: str, count: str) -> None:
    """The generator alone, so no text is verified."""
    from graph2text.api.loading import LoadedModel
    from graph2text.formats import read_items
    from graph2text.settings import DecodeOptions

    loaded = LoadedModel.open([model], device="cpu", precision=precision)
    generator, options = loaded.generator, loaded.resolve(DecodeOptions(beam=BEAM))

    def texts(examples: Sequence) -> list[tuple[str, int]]:
        return [(output.text, len(output.pieces)) for output in generator.generate(examples, options)]

    common.race_decoding(list(read_items([f"{data}-graphs.jsonl"])), int(count), texts)


def first_text() -> None:
    """Print the seconds from having imported torch to having a text."""
    start = time.perf_counter()
    import graph2text

    graph2text.load("en-amr", device="cpu").generate([WANT])
    print(time.perf_counter() - start)


def round_weights(model: str) -> None:
    """Fill the cache, as the peer's model is converted beforehand too."""
    from graph2text.api.loading import LoadedModel

    LoadedModel.open([model], device="cpu", precision="int8")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
