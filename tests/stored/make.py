"""Store a tiny corpus, model and checkpoint of each kind, as this version of graph2text writes them.

Usage: python tests/stored/make.py FOLDER

Run it, with a new FOLDER such as tests/stored/v2, whenever a format version is raised.
The folders of released versions must never change: tests/test_compatibility.py opens and uses them all.
"""

import io
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import torch
from click.testing import CliRunner

from graph2text.cli import main

EXAMPLES = Path(__file__).resolve().parents[2] / "data"
TINY = {"width": 4, "heads": 1, "feed_forward": 2, "subgraphs": "default", "average": 0, "snapshots": 1}
# The graphs, the flags of `preprocess`, and the settings.
KINDS = {
    "sequence": ("example.amr", ["--merges", 5], {"encoder_layers": 1, "decoder_layers": 1}),
    "tree": ("example.conllu", ["--task", "sr", "--no-subwords"], {"encoder_layers": 1}),
    "backbone": ("example.amr", ["--backbone", "t5"], {}),
}


def g2t(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def random_t5(folder):
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    pieces = ["<pad>", "</s>", "<unk>", "▁", *"abcdefghijklmnopqrstuvwxyz"]
    pieces += [f"<extra_id_{i}>" for i in reversed(range(100))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    sizes = {"d_model": 4, "d_kv": 2, "d_ff": 2, "num_layers": 1, "num_heads": 1, "vocab_size": len(pieces)}
    torch.manual_seed(0)
    config = transformers.T5Config(decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)


def make(kind):
    """Write `graphs`, `data`, `model` and its `output.jsonl` in the working folder."""
    graphs, flags, settings = KINDS[kind]
    shutil.copy(EXAMPLES / graphs, "graphs")
    if kind == "backbone":
        random_t5("t5")
    g2t("preprocess", "--train", "graphs", "--out", "data", *flags)
    chosen = [f"--set={key}={value}" for key, value in (TINY | settings).items()]
    g2t("train", "data", "--out", "model", "--steps", 2, "--device", "cpu", *chosen)
    g2t("decode", "model", "graphs", "--json", "--beam", 1, "--device", "cpu", "--out", "output.jsonl")


def pack(archive):
    """An archive is small, and git never changes its line ends. It records no owner or time."""
    with tarfile.open(archive, "w:xz") as packed:
        for path in sorted(Path().rglob("[!.]*")):
            if path.is_file() and path.suffix != ".svg":
                member = tarfile.TarInfo(path.as_posix())
                member.size = path.stat().st_size
                packed.addfile(member, io.BytesIO(path.read_bytes()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    (out := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            make(kind)
            pack(out / f"{kind}.txz")
            os.chdir(out)
