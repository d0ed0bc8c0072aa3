import os
from pathlib import Path

import pytest
import torch
from checkers import no_checker  # noqa: F401
from click.testing import CliRunner
from toys import toy  # noqa: F401

from graph2text.cli import main
from graph2text.datasets.samples.amr import as_file, sample
from graph2text.datasets.samples.trees import treebank
from graph2text.formats.trees import conllu

INPUTS = Path(__file__).parent / "inputs"
TOY = "--preset tiny --set width=48 --set encoder_layers=2 --set decoder_layers=1 --set warmup=40".split()  # noqa: SIM905
TOY += [
    "--set",
    "batch_tokens=300",
    "--set",
    "precision=fp32",
    "--set",
    "learning_rate=0.008",
    "--device",
    "cpu",
]


TREE_TOY = ["--preset", "tiny", "--device", "cpu", "--set=lifting=true"]
TREE_TOY += [f"--set={pair}" for pair in ("width=32", "encoder_layers=2", "batch_tokens=200", "warmup=30")]


def g2t(*arguments, ok=True, stdin=None):
    """Run a command. Any exception but our own exit fails the test."""
    result = CliRunner().invoke(main, [str(a) for a in arguments], input=stdin, catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.stderr
    return result


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("G2T_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    pairs = sample(860)
    for name, part in {"train": pairs[:800], "dev": pairs[800:820], "unseen": pairs[820:]}.items():
        (folder / f"{name}.amr").write_text(as_file(part, name), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def data(files):
    g2t("preprocess", "--train", files / "train.amr", "--dev", files / "dev.amr", "--out", files / "data")
    return files / "data"


@pytest.fixture(scope="session")
def model(files, data):
    g2t("train", data, "--out", files / "model", *TOY, "--steps", 500)
    return files / "model"


def write_treebank(path, examples):
    path.write_text("".join(conllu.dumps(example) + "\n" for example in examples), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def trees(tmp_path_factory):
    """A folder with the synthetic treebank's splits, and its prepared corpus in `data`."""
    folder, examples = tmp_path_factory.mktemp("trees"), treebank(860)
    parts = {"train": examples[:800], "dev": examples[800:820], "unseen": examples[820:]}
    train, dev, _ = (write_treebank(folder / f"{name}.conllu", part) for name, part in parts.items())
    g2t("preprocess", "--task", "sr", "--train", train, "--dev", dev, "--out", folder / "data")
    return folder


@pytest.fixture(scope="session")
def tree_model(trees):
    g2t("train", trees / "data", "--out", trees / "model", *TREE_TOY, "--steps", 200)
    return trees / "model"


@pytest.fixture
def corpora():
    if "G2T_CORPORA" not in os.environ:
        pytest.skip("G2T_CORPORA does not name a folder of corpora")
    return Path(os.environ["G2T_CORPORA"])


@pytest.fixture
def real_t5():
    if "G2T_T5" not in os.environ:
        pytest.skip("G2T_T5 does not name a pretrained T5, such as google-t5/t5-small")
    return os.environ["G2T_T5"]
