"""JoeyNMT, transformers and CTranslate2, each through its own API. It runs in the peers' environment."""

import os
import sys
from functools import partial
from pathlib import Path

import common
from common import BATCH, BEAM, lines, report


def joey_config(train: str, folder: str, epochs: int) -> dict:
    side = {"level": "word", "lowercase": False, "voc_file": "vocabulary.txt"}
    stack = {
        "type": "transformer",
        "num_layers": common.LAYERS,
        "num_heads": common.HEADS,
        "layer_norm": "pre",
    }
    stack |= {"hidden_size": common.WIDTH, "ff_size": common.FEED_FORWARD, "dropout": common.DROPOUT}
    stack |= {"embeddings": {"embedding_dim": common.WIDTH, "scale": True}}
    training = {"batch_size": BATCH, "epochs": epochs, "optimizer": "adam", "adam_betas": [0.9, 0.98]}
    training |= {"scheduling": "warmupinversesquareroot", "learning_rate": 2e-3, "learning_rate_warmup": 100}
    training |= {"learning_rate_min": 1e-8, "label_smoothing": 0.1, "clip_grad_norm": 1.0}
    training |= {"normalization": "tokens", "validation_freq": 10**6}
    Path(folder).mkdir(exist_ok=True)
    return {
        "name": "peer",
        "model_dir": folder,
        "use_cuda": False,
        "data": {"train": train, "dev": "dev", "src": side | {"lang": "src"}, "trg": side | {"lang": "trg"}},
        "training": training,
        "testing": {"batch_size": BATCH, "beam_size": BEAM, "beam_alpha": 1.0},
        "model": {"tied_embeddings": True, "tied_softmax": True, "encoder": stack, "decoder": stack}
        | {
            "initializer": "xavier_uniform",
            "embed_initializer": "xavier_uniform",
            "bias_initializer": "zeros",
        },
    }


def prepare() -> None:
    from ctranslate2.converters import TransformersConverter
    from joeynmt.training import train

    TransformersConverter(common.T5).convert("ctranslate2", force=True)
    train(0, 1, joey_config("train", "joey", common.EPOCHS), skip_test=True)


def train_joeynmt() -> None:
    from joeynmt.config import parse_global_args, set_validation_args
    from joeynmt.prediction import prepare
    from joeynmt.training import TrainManager

    args = parse_global_args(joey_config("timed", "joey-timed", 1), rank=0, mode="train")
    model, train, dev, _ = prepare(args, rank=0, mode="train")
    place = {"device": args.device, "n_gpu": 0, "rank": 0, "num_workers": 0, "autocast": args.autocast}
    settings = {"seed": 1, "train_args": args.train, "dev_args": set_validation_args(args.test)}
    trainer = TrainManager(model=model, model_dir=args.model_dir, **place, **settings)
    trainer._save_checkpoint = lambda *_: None  # neither side is timed on saving
    epoch = partial(trainer.train_and_validate, train, dev)
    report(common.TIMED, epoch, epoch)


def decode_joeynmt() -> None:
    from joeynmt.config import parse_global_args
    from joeynmt.prediction import predict, prepare

    config = joey_config("train", "joey", 1)
    config["testing"]["load_model"] = "joey/latest.ckpt"
    args = parse_global_args(config, rank=0, mode="test")
    model, _, dev, _ = prepare(args, rank=0, mode="test")

    def decode() -> list[str]:
        return predict(model, dev, args.device, 0, args=args.test, autocast=args.autocast)[2]

    report(len(dev), decode, decode)


def decode_transformers() -> None:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(common.T5)
    model = transformers.T5ForConditionalGeneration.from_pretrained(common.T5).eval()

    def decode(sources: list[str]) -> list[str]:
        texts = []
        for start in range(0, len(sources), BATCH):
            batch = [f"{common.PROMPT} {source}" for source in sources[start : start + BATCH]]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            ids = model.generate(**inputs, num_beams=BEAM, max_new_tokens=100, early_stopping=True)
            texts += tokenizer.batch_decode(ids, skip_special_tokens=True)
        return texts

    sources = lines("captions.en")
    report(len(sources), partial(decode, sources), partial(decode, sources[:8]))


def decode_ctranslate2(precision: str) -> None:
    import ctranslate2
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(common.T5, "tokenizer.json"))
    kind, threads = {"fp32": "float32", "int8": "int8"}[precision], int(os.environ["OMP_NUM_THREADS"])
    translator = ctranslate2.Translator("ctranslate2", compute_type=kind, intra_threads=threads)

    def decode(sources: list[str]) -> list[str]:
        batch = [tokenizer.encode(f"{common.PROMPT} {source}").tokens for source in sources]
        results = translator.translate_batch(batch, beam_size=BEAM, max_batch_size=BATCH)
        return [tokenizer.decoder.decode(result.hypotheses[0]) for result in results]

    sources = lines("captions.en")
    report(len(sources), partial(decode, sources), partial(decode, sources[:8]))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
