"""Chunks and processes must change nothing, and the fast ways must agree with the obvious ones."""

import os
import random
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import g2t, write_treebank

from graph2text.api.reading import Reading
from graph2text.core.errors import UserError
from graph2text.corpus import chunks, store, workers
from graph2text.corpus.batching import fill_batches
from graph2text.corpus.inputs import Inputs
from graph2text.corpus.store import append
from graph2text.datasets.samples.trees import treebank
from graph2text.formats import read_items
from graph2text.formats.datasets import jsonl
from graph2text.prepared.preprocess import preprocess
from graph2text.settings import Preprocessing
from graph2text.text.words import _split, split_words

# A user's script, with no guard. It uses two workers for a few trees, and then leaves them busy.
SCRIPT = """
import importlib, joblib, os, pathlib, signal, threading, time
from multiprocessing import connection
from graph2text.corpus import chunks, workers
from graph2text.prepared.preprocess import preprocess
from graph2text.api.reading import Reading
from graph2text.core.errors import UserError

chunks.SIZE, workers.WORTH_A_PROCESS, workers.AHEAD, joblib.cpu_count = 3, 1, 2, lambda: 2
try:
    preprocess(["trees"], pathlib.Path("bad"), task="sr", train_target=["others"])
except UserError as error:
    print(error)
os.chdir("elsewhere")
print(preprocess(["../trees"], pathlib.Path("two"), task="sr").fingerprint, flush=True)

def work(chunk):
    os.write(1, b"busy\\n")
    time.sleep(40)

locks = importlib.import_module("joblib.externals.loky.backend.synchronize")

def slow_unlink(name, unlink=locks.sem_unlink):  # as on a busy machine
    unlink(name)
    time.sleep(0.2 * (threading.current_thread().name == "QueueFeederThread"))

def slow_close(pipe, close=connection.Connection._close):
    time.sleep(0.05 * (threading.current_thread().name == "QueueFeederThread"))
    close(pipe)

locks.sem_unlink, connection.Connection._close = slow_unlink, slow_close
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it off
try:
    list(chunks.Chunks(range(6)).map(work))
except KeyboardInterrupt:
    time.sleep(0.1)
"""


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "SIZE", 2)
    monkeypatch.setattr(chunks, "IN_MEMORY", 100)
    monkeypatch.setattr(workers, "WORTH_A_PROCESS", 10**6)


@pytest.mark.parametrize("options", [{}, {"subwords": False}, {"dev_share": 0.8}])
def test_the_size_of_chunks_changes_nothing(files, tmp_path, request, options):
    path = str(files / "unseen.amr")
    whole = preprocess([path], tmp_path / "whole", **options)
    request.getfixturevalue("small_chunks")
    assert preprocess(list(read_items([path])), tmp_path / "cut", **options).fingerprint == whole.fingerprint


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_workers_change_nothing_and_end_with_their_parent(tmp_path, monkeypatch, ending):
    examples = treebank(41)
    write_treebank(tmp_path / "trees", examples[:40])
    write_treebank(tmp_path / "others", examples[:30] + examples[31:])
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "script.py").write_text(SCRIPT)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=r":\d+: ") as fault:
        preprocess(["trees"], tmp_path / "bad", task="sr", train_target=["others"])
    alone = preprocess(["trees"], tmp_path / "one", task="sr")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "script.py"], env=env, start_new_session=True, **pipes) as script:
        said = [script.stdout.readline().strip() for _ in range(4)]
        os.killpg(script.pid, signal.SIGINT) if ending == "ctrl-c" else script.kill()
        _, errors = script.communicate(timeout=30)  # the pipes close with the last worker
    assert said == [str(fault.value), alone.fingerprint, "busy", "busy"]
    assert ending == "kill" or not errors


def test_dev_items_that_train_has_are_counted(tmp_path, small_chunks):
    examples = treebank(12)
    reworded = replace(examples[0], texts=["Other words."])
    for name, part in {
        "train": examples[:9],
        "dev": [*examples[9:], reworded, examples[8], examples[1]],
    }.items():
        (tmp_path / name).write_text("".join(jsonl.dumps(example) + "\n" for example in part))
    (tmp_path / "apart").write_text(jsonl.dumps(examples[9]))
    flags = "preprocess", "--task", "sr", "--train", tmp_path / "train", "--out", tmp_path / "data", "--dev"
    assert (
        "dev:5: this dev item is also a training item, as 2 of the 6 are"
        in g2t(*flags, tmp_path / "dev").stderr
    )
    assert "warning" not in g2t(*flags, tmp_path / "apart").stderr


def test_stored_items_are_those_of_the_codec(files, tmp_path, small_chunks):
    examples = list(read_items([str(files / "dev.amr")]))
    corpus = preprocess(examples, tmp_path, dev=examples[:1])
    items = [corpus.codec.encode(example, example.texts[0], training=True) for example in examples]
    for field in corpus.codec.store.fields:
        expected = [getattr(item, field).tolist() for item in items]
        assert [getattr(item, field).tolist() for item in corpus.train] == expected
        assert corpus.train.lengths(field).tolist() == [len(values) for values in expected]


def test_faults_come_kind_by_kind_across_chunks(tmp_path, small_chunks, caplog, monkeypatch):
    monkeypatch.setattr("graph2text.formats.logger.handlers", [caplog.handler])
    monkeypatch.setattr("graph2text.formats.logger.propagate", False)
    source, target = tmp_path / "source", tmp_path / "target"
    source.write_text("a b\nc d\n\n\ne f\ng h\ni j\n")
    target.write_text("\nk\nl\nm\nn\n\no\n\n\n")
    settings, paths = Preprocessing(task="nmt"), ([str(source)], [str(target)])
    pairs = Inputs(settings, skip_invalid=True).pairs(*paths)
    assert [pair and pair.texts for pair in pairs] == [None, ["k"], None, None, ["n"], None, ["o"]]
    assert [record.args[0].line for record in caplog.records] == [3, 4, 1, 6]
    with pytest.raises(UserError, match="source:3: this line is empty"):
        preprocess(paths[0], tmp_path / "data", train_target=paths[1], task="nmt")
    assert not (tmp_path / "data").exists()


def test_a_failure_while_encoding_leaves_the_old_corpus(files, tmp_path, monkeypatch):
    preprocess([str(files / "dev.amr")], tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (tmp_path / ".g2t-left-by-a-kill").mkdir()
    monkeypatch.setattr(store, "append", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        preprocess([str(files / "unseen.amr")], tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_graphs_are_read_as_they_are_needed(tmp_path):
    (tmp_path / "source").write_bytes(b"a b\n" * 100 + b"\nc d\n")
    graphs = Reading().stream(tmp_path / "source", "nmt")
    assert next(graphs).id == "1"
    with pytest.raises(UserError, match="source:101: this line is empty"):
        list(graphs)


@pytest.mark.parametrize(("shape", "order"), [((), "C"), ((3,), "C"), ((2,), "F"), ((2, 4), "C")])
def test_arrays_are_numpys_own(tmp_path, shape, order):
    rng = np.random.default_rng(0)
    parts = [
        np.array(rng.integers(99, size=(rows, *shape)), np.int32, order=order) for rows in (0, 3, 1, 0, 105)
    ]
    whole = np.concatenate(parts)
    for part in parts:
        append(tmp_path / "ours.npy", part)
    assert np.array_equal(np.load(tmp_path / "ours.npy"), whole)


def test_words_split_alike_token_by_token():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices("aB1é\u0301.(-  \t\xa0\x1c￭▁水", k=12))
        assert split_words(text) == _split(text, ())


@pytest.mark.parametrize("most", [0, 1, 3])
def test_batches_are_filled_as_one_would_by_hand(most):
    rng = np.random.default_rng(0)
    order, sizes, batches = rng.permutation(200).tolist(), rng.integers(0, 30, 200).tolist(), []
    for i in order:
        if not batches or sum(sizes[j] for j in [*batches[-1], i]) > 25 or len(batches[-1]) == most:
            batches.append([])
        batches[-1].append(i)
    assert fill_batches(order, sizes, 25, most) == batches
    assert fill_batches([], [], 25, most) == []
