import os
import subprocess
import sys

import pytest
import torch
from conftest import TOY, TREE_TOY, g2t
from safetensors.torch import load_file

from graph2text.prepared.corpus import PreparedCorpus
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer


def torchrun(processes, *arguments):
    """On loopback, at a port that the system picks."""
    launch = [f"--nproc-per-node={processes}", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    launch += ["--local-addr=127.0.0.1", "-m", "graph2text", "train", *map(str, arguments)]
    settings = {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "torch.distributed.run", *launch]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | settings, timeout=200)
    assert result.returncode == 0, result.stderr
    return result.stderr


def assert_same_moments(first, second):
    """Adam's first moment is a sum of all the gradients so far, which a wrong share or scale would change."""
    states = [load_file(model / "checkpoint.safetensors") for model in (first, second)]
    moments = [{key: x for key, x in state.items() if key.startswith("adam.exp_avg/")} for state in states]
    assert max(x.abs().max() for x in moments[0].values()) > 1e-2
    torch.testing.assert_close(*moments, atol=2e-5, rtol=1e-3)


@pytest.mark.slow
def test_two_processes_make_the_update_of_one_and_resume(data, tmp_path):
    chosen = {"batch_tokens": 40, "accumulate": 3}
    corpus = PreparedCorpus(data)
    settings = choose_settings(corpus, None, "tiny", None, chosen)
    trainer = Trainer(corpus, tmp_path / "plan", settings, torch.device("cpu"))
    next(trainer.steps())
    assert {1, 3} <= {len(batch) for batch in trainer.batches[:12]}  # empty shares, and uneven ones

    pairs = chosen | {"dropout": 0, "clip_norm": 0}
    flags = data, *TOY, *(f"--set={key}={value}" for key, value in pairs.items()), "--out"
    g2t("train", *flags, tmp_path / "alone", "--steps", 4)
    assert torchrun(2, *flags, tmp_path / "together", "--steps", 2).count("in 2 processes") == 1
    assert "Resuming from step 2" in torchrun(2, *flags, tmp_path / "together", "--steps", 4)
    assert_same_moments(tmp_path / "alone", tmp_path / "together")


@pytest.mark.slow
def test_so_do_they_for_trees(trees, tmp_path):
    flags = trees / "data", *TREE_TOY, "--steps", 4, "--set=batch_tokens=30", "--set=clip_norm=0"
    flags += "--set=dropout=0", "--set=word_dropout=0", "--out"
    g2t("train", *flags, tmp_path / "alone")
    torchrun(2, *flags, tmp_path / "together")
    assert_same_moments(tmp_path / "alone", tmp_path / "together")
