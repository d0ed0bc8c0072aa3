"""A full disk gets one message, which names the file and the cause. A limit on files' sizes stands for it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import g2t

from graph2text.corpus import chunks

resource = pytest.importorskip("resource")
GRAPHS = Path(__file__).parent.parent / "data" / "example.amr"


@contextmanager
def room(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [100, 20_000])  # too little for the vocabulary, and for the items
def test_preparing_a_corpus(files, tmp_path, size):
    with room(size):
        said = g2t("preprocess", "--train", files / "train.amr", "--out", tmp_path / "data", ok=False).stderr
    place, _, cause = said.splitlines()[-1].partition(": ")
    assert place.startswith(str(tmp_path / "data")) and ".g2t" not in place
    assert cause.startswith("cannot be written: File too large")
    g2t("preprocess", "--train", GRAPHS, "--out", tmp_path / "data")


def test_a_temporary_file(files, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "IN_MEMORY", 1)
    with room(100):
        said = g2t("preprocess", "--train", files / "train.amr", "--out", tmp_path / "data", ok=False).stderr
    assert "a temporary file cannot be written: File too large; make room, or set TMPDIR" in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full here")
def test_standard_output():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "graph2text", "inspect", GRAPHS, "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ)
    assert done.returncode and done.stderr == "standard output: No space left on device\n"
