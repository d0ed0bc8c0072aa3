"""JoeyNMT, transformers and CTranslate2, each through its own API. It runs in the peers' environment."""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import common
from common import BATCH, BEAM, THREADS, like_length, read, write

SPECIAL = ["<unk>", "<pad>", "</s>"]  # what CTranslate2 calls our first three pieces


def convert_t5() -> None:
    from ctranslate2.converters import TransformersConverter

    for kind in ("float32", "int8"):
        converter = TransformersConverter(common.T5, copy_files=["tokenizer.json"])
        converter.convert(f"t5-{kind}", quantization=kind, force=True)


def convert_ready() -> None:
    """Its pieces are then called by their numbers in our vocabulary."""
    from ctranslate2.converters import TransformersConverter

    TransformersConverter("merged").convert("ready-int8", quantization="int8", force=True)
    Path("ready-int8/shared_vocabulary.json").write_text(json.dumps(_numbered()))
    shutil.rmtree("merged")


def _numbered() -> list[str]:
    count = len(json.loads(Path("pieces.json").read_text()))
    return [*SPECIAL, *map(str, range(len(SPECIAL), count))]


def train_joeynmt(count: str) -> None:
    """The file is sorted by length, and is not shuffled."""
    from joeynmt.config import parse_global_args, set_validation_args
    from joeynmt.prediction import prepare
    from joeynmt.training import TrainManager

    items = [item for batch in like_length(read("sick.jsonl")[: int(count)], BATCH) for item in batch]
    for side in ("source", "target"):
        write(f"sorted.{side}", [" ".join(map(str, item[side])) for item in items])
    args = parse_global_args(_joey_config(), rank=0, mode="train")
    model, train, dev, _ = prepare(args, rank=0, mode="train")
    place = {"device": args.device, "n_gpu": 0, "rank": 0, "num_workers": 0, "autocast": args.autocast}
    settings = {"seed": 1, "train_args": args.train, "dev_args": set_validation_args(args.test)}
    trainer = TrainManager(model=model, model_dir=args.model_dir, **place, **settings)
    trainer._save_checkpoint = lambda *_: None  # neither side is timed on saving
    common.race_training(lambda: trainer.train_and_validate(train, dev))


def _joey_config() -> dict:
    side = {"level": "word", "lowercase": False, "voc_file": "vocabulary.txt"}
    stack = {
        "type": "transformer",
        "num_layers": common.LAYERS,
        "num_heads": common.HEADS,
        "layer_norm": "pre",
        "hidden_size": common.WIDTH,
        "ff_size": common.FEED_FORWARD,
        "dropout": common.DROPOUT,
        "embeddings": {"embedding_dim": common.WIDTH, "scale": True},
    }
    training = {"batch_size": BATCH, "epochs": 1, "optimizer": "adam", "adam_betas": [0.9, 0.98]}
    training |= {"scheduling": "warmupinversesquareroot", "learning_rate": 2e-3, "learning_rate_warmup": 100}
    training |= {"learning_rate_min": 1e-8, "label_smoothing": 0.1, "clip_grad_norm": 1.0}
    training |= {"normalization": "tokens", "validation_freq": 10**6, "shuffle": False}
    model = {"tied_embeddings": True, "tied_softmax": True, "encoder": stack, "decoder": stack}
    model |= {
        "initializer": "xavier_uniform",
        "embed_initializer": "xavier_uniform",
        "bias_initializer": "zeros",
    }
    sides = {"src": side | {"lang": "source"}, "trg": side | {"lang": "target"}}
    Path("joey").mkdir(exist_ok=True)
    return {
        "name": "peer",
        "model_dir": "joey",
        "use_cuda": False,
        "data": {"train": "sorted", "dev": "sorted", **sides},
        "training": training,
        "testing": {"batch_size": BATCH},
        "model": model,
    }


def train_peft(precision: str, count: str) -> None:
    """A bare loop, which is faster than Trainer's. With bf16 the frozen weights are in bf16 too."""
    import peft
    import torch
    import transformers
    from torch.nn.utils.rnn import pad_sequence

    dtype = {"fp32": torch.float32, "bf16": torch.bfloat16}[precision]
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        common.T5, dropout_rate=common.T5_DROPOUT, dtype=dtype
    )
    model = peft.get_peft_model(model, peft.LoraConfig(r=common.RANK, target_modules="all-linear")).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-4, fused=True)
    batches = like_length(read("webnlg.jsonl")[: int(count)], common.T5_BATCH)

    def epoch() -> None:
        for batch in batches:
            sources, targets = ([torch.tensor(item[side]) for item in batch] for side in ("source", "target"))
            ids, labels = pad_sequence(sources, True), pad_sequence(targets, True, -100)
            with torch.autocast("cpu", enabled=precision == "bf16"):
                loss = model(ids, attention_mask=ids != 0, labels=labels, use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()

    common.race_training(epoch)


def decode_transformers(count: str) -> None:
    """Half our batch size suits it best."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(common.T5)
    model = transformers.T5ForConditionalGeneration.from_pretrained(common.T5).eval()

    def decode(items: Sequence[dict]) -> list[tuple[str, int]]:
        found = {}
        for batch in like_length(items, BATCH // 2):
            inputs = tokenizer([_prompted(item) for item in batch], padding=True, return_tensors="pt")
            limit = max(item["limit"] for item in batch)
            ids = model.generate(**inputs, num_beams=BEAM, max_new_tokens=limit, early_stopping=True)
            for item, row in zip(batch, ids, strict=True):
                found[item["text"]] = tokenizer.decode(row, skip_special_tokens=True), int((row > 1).sum())
        return [found[item["text"]] for item in items]

    common.race_decoding(read("captions.jsonl"), int(count), decode)


def decode_ctranslate2(kind: str, threading: str, count: str) -> None:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"t5-{kind}/tokenizer.json")
    translate = _translator(f"t5-{kind}", kind, threading)

    def decode(items: Sequence[dict]) -> list[tuple[str, int]]:
        found = translate([tokenizer.encode(_prompted(item)).tokens for item in items], items)
        return [(tokenizer.decoder.decode(pieces), len(pieces)) for pieces in found]

    common.race_decoding(read("captions.jsonl"), int(count), decode)


def decode_ready(threading: str, count: str) -> None:
    """It is given the graphs as pieces, where our side has to make them."""
    names = _numbered()
    spelling = dict(zip(names, json.loads(Path("pieces.json").read_text()), strict=True))
    translate = _translator("ready-int8", "int8", threading)

    def decode(items: Sequence[dict]) -> list[tuple[str, int]]:
        found = translate([[names[i] for i in item["source"]] for item in items], items)
        return [
            ("".join(spelling[name] for name in row).replace("▁", " ").strip(), len(row)) for row in found
        ]

    common.race_decoding(read("ready.jsonl"), int(count), decode)


def _translator(folder: str, kind: str, threading: str):
    """The threads share the work of one batch (`intra`), or each takes batches of its own (`inter`)."""
    import ctranslate2

    threads = {"intra_threads": 1, "inter_threads": 1} | {f"{threading}_threads": THREADS}
    translator = ctranslate2.Translator(folder, compute_type=kind, **threads)

    def translate(sources: list[list[str]], items: Sequence[dict]) -> list[list[str]]:
        limit, size = max(item["limit"] for item in items), BATCH // 2 // threads["inter_threads"]
        results = translator.translate_batch(
            sources, beam_size=BEAM, max_batch_size=size, max_decoding_length=limit
        )
        return [result.hypotheses[0] for result in results]

    return translate


def _prompted(item: dict) -> str:
    return f"{common.PROMPT} {item['text']}"


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
