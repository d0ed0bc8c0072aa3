"""Chunks and processes must change nothing, and the fast ways must agree with the obvious ones."""

import os
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from conftest import write_treebank

from graph2text.corpus import chunks, prepared, vocabulary
from graph2text.corpus.arrays import Reader, Writer
from graph2text.corpus.batch import fill_batches
from graph2text.corpus.inputs import Inputs
from graph2text.corpus.preprocess import preprocess
from graph2text.errors import UserError
from graph2text.formats import read_items
from graph2text.graphs.words import _split, split_words
from graph2text.samples.trees import treebank
from graph2text.settings import Preprocessing

UNGUARDED = """
import sys, pathlib, joblib
from graph2text.corpus import chunks
from graph2text.corpus.preprocess import preprocess
import multiprocessing

print("started")
chunks.SIZE, chunks.WORTH_A_PROCESS, chunks.AHEAD, joblib.cpu_count = 3, 1, 2, lambda: 2
print(preprocess([sys.argv[1]], pathlib.Path(sys.argv[2]), task="sr").fingerprint)
print(len(multiprocessing.active_children()))
"""


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "SIZE", 2)
    monkeypatch.setattr(chunks, "IN_MEMORY", 100)
    monkeypatch.setattr(chunks, "WORTH_A_PROCESS", 10**6)


@pytest.mark.parametrize("options", [{}, {"subwords": False}, {"dev_share": 0.8}])
def test_the_size_of_chunks_changes_nothing(files, tmp_path, request, options):
    path = str(files / "unseen.amr")
    whole = preprocess([path], tmp_path / "whole", **options)
    request.getfixturevalue("small_chunks")
    assert preprocess(list(read_items([path])), tmp_path / "cut", **options).fingerprint == whole.fingerprint


def test_processes_change_nothing_and_need_no_guard(tmp_path):
    path, script = write_treebank(tmp_path / "trees", treebank(40)), tmp_path / "script.py"
    script.write_text(UNGUARDED)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run([sys.executable, script, path, tmp_path / "two"], capture_output=True, env=env)
    alone = preprocess([str(path)], tmp_path / "one", task="sr")
    assert (run.stdout.decode().split(), run.stderr) == (["started", alone.fingerprint, "2"], b"")


def test_stored_items_are_those_of_the_codec(files, tmp_path, small_chunks, monkeypatch):
    monkeypatch.setattr(prepared, "BLOCK", 7)
    examples = list(read_items([str(files / "dev.amr")]))
    corpus = preprocess(examples, tmp_path, dev=examples[:1])
    items = [corpus.codec.encode(example, example.texts[0], training=True) for example in examples]
    for field in prepared.TRAIN.fields:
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
    monkeypatch.setattr(Writer, "finish", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        preprocess([str(files / "unseen.amr")], tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_graphs_are_read_as_they_are_needed(tmp_path):
    (tmp_path / "source").write_bytes(b"a b\n" * 100 + b"\xff\n")
    graphs = Inputs(Preprocessing(task="nmt")).stream([str(tmp_path / "source")])
    assert next(graphs).id == "1"
    with pytest.raises(UserError, match="source:101: this is not valid UTF-8"):
        list(graphs)


@pytest.mark.parametrize(("shape", "order"), [((), "C"), ((3,), "C"), ((2,), "F"), ((2, 4), "C")])
def test_arrays_are_numpys_own(tmp_path, shape, order):
    rng = np.random.default_rng(0)
    parts = [np.array(rng.integers(99, size=(rows, *shape)), np.int32, order=order) for rows in (3, 1, 0, 5)]
    writer, whole = Writer(tmp_path / "ours.npy", parts[0]), np.concatenate(parts)
    for part in parts:
        writer.add(part)
    writer.finish()
    np.save(tmp_path / "theirs.npy", np.array(whole, order=order))
    assert (tmp_path / "ours.npy").read_bytes() == (tmp_path / "theirs.npy").read_bytes()
    for start, end in ((0, 9), (2, 6), (8, 9), (9, 9)):
        assert np.array_equal(Reader(tmp_path / "ours.npy").rows(start, end), whole[start:end])


def test_counts_give_the_same_subwords_as_a_list(files, monkeypatch):
    words = Counter(split_words((files / "dev.amr").read_text() + " ￭ ▁ été 水"))
    listed = vocabulary.learn_bpe(words, 100)
    monkeypatch.setattr(vocabulary, "MOST_LISTED", 0)
    counted = vocabulary.learn_bpe(words, 100)
    assert counted != listed
    assert vocabulary.Vocabulary([], bpe=counted).pieces == vocabulary.Vocabulary([], bpe=listed).pieces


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
