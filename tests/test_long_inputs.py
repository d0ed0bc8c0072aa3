"""Decoding in portions: from a pipe, after an interruption, with too little memory, in several processes."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from conftest import g2t
from filelock import FileLock

import graph2text
from graph2text import UserError
from graph2text.api import decoding
from graph2text.kinds.sequence.generation import SequenceGenerator
from graph2text.models.weights import load_tensors, save_tensors

BAD = "(c / cut :ARG0 )\n\n"


@pytest.fixture
def graphs(files):
    return [entry + "\n\n" for entry in (files / "unseen.amr").read_text().split("\n\n")[1:9]]


@pytest.mark.parametrize("portion", [1, 15])
def test_the_size_of_portions_changes_no_text(model, graphs, tmp_path, monkeypatch, portion):
    path, out = tmp_path / "graphs", tmp_path / "out"
    path.write_text(text := "".join([*graphs[:3], BAD, *graphs[3:], BAD]))
    flags = "--skip-invalid", "--out-format", "submission"
    whole = g2t("decode", model, path, *flags).stdout
    assert "# sent_id = 4\n# text = \n" in whole and whole.endswith("# sent_id = 10\n# text = \n\n")
    monkeypatch.setattr(decoding, "PORTION", portion)
    g2t("decode", model, path, *flags, "--out", out)
    assert out.read_text() == whole == g2t("decode", model, "-", *flags, stdin=text).stdout


def test_portions_draw_other_samples(model, graphs, monkeypatch):
    monkeypatch.setattr(decoding, "PORTION", 1)
    flags = "--sample", "--temperature", 5, "--json"
    lines = g2t("decode", model, "-", *flags, stdin=graphs[0] * 3).stdout.splitlines()
    assert len({json.loads(line)["text"] for line in lines}) == 3


def test_a_late_fault_leaves_no_output_and_a_file_is_checked_first(model, graphs, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "PORTION", 1)
    path, out = tmp_path / "graphs", tmp_path / "out"
    path.write_text(text := graphs[0] + graphs[1] + BAD)
    out.write_text("older")
    g2t("decode", model, "-", "--out", out, stdin=text, ok=False)
    assert out.read_text() == "older"
    assert g2t("decode", model, path, ok=False).stdout == ""


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe_is_decoded_as_it_comes(model, graphs, tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    lines, written, in_time, texts = graph2text.convert(graphs[:3]), threading.Semaphore(0), [], []

    def feed():
        with pipe.open("w") as file:
            for line in lines:
                print(line, flush=True, file=file)
                in_time.append(written.acquire(timeout=20))

    monkeypatch.setattr("graph2text.cli.decode.emit", lambda some: (texts.extend(some), written.release()))
    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    g2t("decode", model, pipe)
    feeder.join()
    assert in_time == [True] * 3 and texts == graph2text.load(model).generate(lines)


@pytest.fixture
def searched(monkeypatch):
    """The ids that are decoded, a portion of one item at a time. Those in `stop_at` interrupt it, once."""

    class Searched(list):
        stop_at = set()

    def generate(self, examples, *arguments):
        for example in examples:
            if example.id in seen.stop_at:
                seen.stop_at.remove(example.id)
                raise KeyboardInterrupt
            seen.append(example.id)
        return original(self, examples, *arguments)

    seen, original = Searched(), SequenceGenerator.generate
    monkeypatch.setattr(decoding, "PORTION", 1)
    monkeypatch.setattr(SequenceGenerator, "generate", generate)
    return seen


@pytest.mark.parametrize("flags", [["--beam", 1], ["--sample", "--temperature", 3, "--json"]])
@pytest.mark.parametrize("piped", [False, True])
def test_an_interrupted_output_is_resumed(model, graphs, searched, tmp_path, flags, piped):
    path, out, text = tmp_path / "graphs", tmp_path / "out", "".join(graphs[:4])
    path.write_text(text)
    whole = g2t("decode", model, path, *flags).stdout
    command = "decode", model, "-" if piped else path, *flags, "--out", out
    searched.stop_at.add("unseen.3")
    assert "finished lines are in" in g2t(*command, stdin=text, ok=False).stderr and not out.exists()
    searched.clear()
    assert "Resuming after 2 finished items" in g2t(*command, stdin=text).stderr
    assert searched == ["unseen.3", "unseen.4"]
    assert out.read_text() == whole and {*tmp_path.iterdir()} == {path, out}


@contextmanager
def same_time(file):
    before = file.stat()
    yield file
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("change", ["options", "input", "model", "vocabulary"])
def test_finished_lines_of_other_work_are_not_used(model, graphs, searched, tmp_path, change):
    copy = shutil.copytree(model, tmp_path / "model", ignore=shutil.ignore_patterns("checkpoint*", "snap*"))
    path, out = tmp_path / "graphs", tmp_path / "out"
    path.write_text(graphs[0] + graphs[1])
    if change == "vocabulary":  # as in an older model, since a checksum would refuse the change
        manifest = json.loads((copy / "model.json").read_text())
        (copy / "model.json").write_text(json.dumps(manifest | {"checksums": {}}))
    searched.stop_at.add("unseen.2")
    g2t("decode", copy, path, "--beam", 1, "--out", out, ok=False)
    if change == "input":
        path.write_text(graphs[2].replace("unseen.3", "unseen.1") + graphs[1])
    if change == "model":
        with same_time(copy / "weights.safetensors") as file:
            save_tensors(file, {name: x * 0.5 for name, x in load_tensors(file).items()})
    if change == "vocabulary":
        with same_time(copy / "vocabulary.json") as file:
            file.write_bytes(file.read_bytes().replace(b"\n ", b" \n", 1))
    searched.clear()
    result = g2t("decode", copy, path, "--beam", 2 if change == "options" else 1, "--out", out)
    assert "Starting again" in result.stderr and searched == ["unseen.1", "unseen.2"]
    assert {*tmp_path.iterdir()} == {copy, path, out}


def test_two_runs_cannot_write_one_output(model, graphs, tmp_path):
    with FileLock(tmp_path / "out.g2t-partial" / "lock"):
        result = g2t("decode", model, "-", "--out", tmp_path / "out", stdin=graphs[0], ok=False)
    assert "another process is decoding" in result.stderr


def test_a_redirected_input_is_not_overwritten(model, graphs, tmp_path, monkeypatch):
    path = tmp_path / "graphs"
    path.write_text(graphs[0])
    with path.open() as file, pytest.raises(UserError, match="would overwrite the input"):
        monkeypatch.setattr(sys, "stdin", file)
        graph2text.load(model).decode_to_file(Path("-"), path)
    assert path.read_text() == graphs[0]


@pytest.mark.parametrize("command, method", [("decode", "generate"), ("score", "score")])
def test_what_does_not_fit_is_split_named_or_skipped(model, graphs, tmp_path, monkeypatch, command, method):
    def with_little_memory(self, examples, *arguments):
        if len(examples) > 3 or any(example.id == "unseen.5" for example in examples):
            torch.empty(2**60, dtype=torch.uint8)
        return original(self, examples, *arguments)

    def texts(*flags):
        result = g2t(command, model, path, "--json", *flags)
        return [json.loads(line)["text"] for line in result.stdout.splitlines()], result.stderr

    path, original = tmp_path / "graphs", getattr(SequenceGenerator, method)
    path.write_text("".join(graphs))
    expected, _ = texts()
    monkeypatch.setattr(SequenceGenerator, method, with_little_memory)
    message = g2t(command, model, path, ok=False).stderr
    assert message.startswith(f"{path}:") and "not enough memory for this graph (id unseen.5" in message
    assert "--skip-invalid" in message
    found, warnings = texts("--skip-invalid")
    assert found == [*expected[:4], "", *expected[5:]] and warnings.count("(skipped)") == 1


def test_a_model_that_does_not_fit_says_so(model, monkeypatch):
    monkeypatch.setattr(torch.nn.Module, "to", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    with pytest.raises(UserError, match="too large to load"):
        graph2text.load(model)


@pytest.mark.slow
def test_two_processes_write_the_output_of_one(model, graphs, tmp_path):
    path, out = tmp_path / "graphs", tmp_path / "out"
    path.write_text("".join([*graphs[:5], BAD, *graphs[5:]]))
    arguments = ["decode", model, path, "--skip-invalid", "--out-format", "submission", "--device", "cpu"]
    launch = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    launch += ["--local-addr=127.0.0.1", "-m", "graph2text", *arguments, "--out", out]
    settings = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "torch.distributed.run", *launch]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | settings, timeout=400)
    assert result.returncode == 0, result.stderr
    assert out.read_text() == g2t(*arguments).stdout and result.stderr.count("(skipped)") == 1
    assert {*tmp_path.iterdir()} == {path, out}
