"""A decoder that needs no network serves the command, Python and other processes as a trained one does."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import g2t

import graph2text
from graph2text.api import opening
from graph2text.api.decoding import Decoder
from graph2text.api.results import Candidate
from graph2text.corpus import chunks
from graph2text.kinds.interface import Output
from graph2text.tasks import TASKS

ROOT = Path(__file__).parent.parent


class Listing(Decoder):
    """It lists a graph's labels, and says which process did so. It cannot end a text about Osk."""

    in_workers, task, mode = True, TASKS["kg"], "list"

    def __init__(self, options, templates):
        self.options = options

    def write(self, examples, seed, advance):
        texts = [" ".join(node.label for node in example.graph.nodes) for example in examples]
        return [[Candidate(Output(text, os.getpid(), truncated="Osk" in text))] for text in texts]

    def fingerprint(self):
        return None


@pytest.fixture(autouse=True)
def listing(monkeypatch):
    monkeypatch.setitem(opening.UNTRAINED, "en-list", {"list": Listing})


def test_it_is_the_default_and_a_pickle_of_the_model_works():
    model = pickle.loads(pickle.dumps(graph2text.load("en-list")))
    assert model.generate([[("Ada", "knows", "Mira")]]) == ["Ada Mira"]
    assert repr(model) == "<graph2text.Model for kg, list mode>"
    with pytest.raises(graph2text.UserError, match="no such folder or ready model"):
        model.generate([[("Ada", "knows", "Mira")]], mode="sequence")


@pytest.mark.parametrize("rows", [6, pytest.param(40, marks=pytest.mark.slow)])
def test_a_long_file_is_shared_among_workers_in_order_and_with_their_warnings(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(chunks, "SIZE", 2)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    graphs = [[["Ada", "knows", "Osk" if i == 4 else f"P{i}"]] for i in range(rows)]
    path, out = tmp_path / "graphs.jsonl", tmp_path / "out"
    path.write_text("".join(json.dumps({"triples": graph}) + "\n" for graph in graphs))
    warnings = g2t("decode", "en-list", path, "--json", "--out", out).stderr
    records = [json.loads(line) for line in out.read_text().splitlines()]
    assert [record["text"] for record in records] == [f"Ada {graph[0][2]}" for graph in graphs]
    assert (os.getpid() in {record["score"] for record in records}) == (rows == 6)
    assert warnings.startswith(f"warning: {path}:5: the model did not end") and warnings.count("\n") == 1


def test_only_running_a_network_imports_torch():
    networks = {"loading", "network_decoder", "training", "encoder", "sweep", "sweep_workers", "insight"}
    modules = [f"api.{path.stem}" for path in (ROOT / "graph2text" / "api").glob("[a-z]*.py")]
    modules = [name for name in modules if name.removeprefix("api.") not in networks] + ["cli", "server.run"]
    script = f"import sys, graph2text.{', graph2text.'.join(modules)}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
