"""`g2t fetch`, against a server on the loopback address. No test may reach the real sources."""

import gzip
import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import g2t

from graph2text.datasets import catalogue
from graph2text.datasets.catalogue import CORPORA, Download
from graph2text.datasets.fetch import download
from graph2text.datasets.samples.trees import treebank
from graph2text.formats import read_items
from graph2text.formats.trees import conllu

SPLITS = ("train", "dev", "test")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        if self.server.busy:
            self.server.busy -= 1
            return self.send_error(503)
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.lost))
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Its `publish` serves a corpus's sources under their real paths, and gives the catalogue their sums."""

    def publish(name, contents):
        corpus, sources = CORPORA[name], {}
        for part, source in corpus.sources.items():
            content = gzip.compress(contents[part]) if source.path.endswith(".gz") else contents[part]
            server.files[f"/{corpus.origin}/{source.path}"] = content
            sources[part] = Download(source.path, len(content), hashlib.sha256(content).hexdigest())
        monkeypatch.setitem(CORPORA, name, corpus._replace(sources=sources))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.lost, server.publish = {}, [], 0, publish
        server.busy = 0  # requests that it will turn away
        monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
        monkeypatch.setattr(catalogue, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def greek(server):
    sentences = [conllu.dumps(example) + "\n" for example in treebank(30)]
    files = {f"{split}.conllu": "".join(sentences[i::3]).encode() for i, split in enumerate(SPLITS)}
    server.publish("ud/el_gdt", files)
    return files


def unzipped(folder):
    return {path.stem: gzip.decompress(path.read_bytes()) for path in folder.iterdir()}


def entry(name):
    return (
        f"# ::id {name} ::date 2012\n# ::snt Otters sleep .\n(s / sleep-01\n  :ARG0 (o / otter))\n\n".encode()
    )


def test_the_list_gives_licence_and_credit_and_asks_no_server(server):
    listed = g2t("fetch").stdout
    assert all(text in listed for name, c in CORPORA.items() for text in (name, c.licence, c.credit))
    assert "did you mean `ud/en_ewt`?" in g2t("fetch", "amr/massive", "en_ewt", ok=False).stderr
    assert not server.asked


def test_a_treebank_comes_once_and_no_file_is_replaced(server, greek, tmp_path):
    folder = tmp_path / "my corpora" / "ud" / "el_gdt"
    command = "fetch", "ud/el_gdt", "--out", tmp_path / "my corpora"
    assert "CC BY-NC-SA 3.0" in g2t(*command).stderr
    assert unzipped(folder) == greek
    g2t(*command)
    assert len(server.asked) == 3
    (folder / "dev.conllu.gz").write_bytes(gzip.compress(b"mine"))
    (folder / "test.conllu.gz").unlink()
    g2t(*command)
    assert unzipped(folder) == greek | {"dev.conllu": b"mine"}


def test_progress_adds_up_to_the_size(server, tmp_path):
    server.publish("ud/el_gdt", {f"{split}.conllu": os.urandom(100_000) for split in SPLITS})
    counts = []
    download(CORPORA["ud/el_gdt"], tmp_path, counts.append)
    assert sum(counts) == 300_000 and max(counts) < 100_000


def test_the_little_prince_is_split_by_id(server, tmp_path):
    entries = [entry(f"lpp_1943.{number}") for number in range(1, 1563)]
    server.publish("amr/little-prince", {"all": b"# AMR release; corpus: lpp\n\n" + b"".join(entries)[:-1]})
    g2t("fetch", "amr/little-prince", "--out", tmp_path)
    parts = {"dev.amr": entries[:145], "test.amr": entries[145:288], "train.amr": entries[288:]}
    assert unzipped(tmp_path / "amr/little-prince") == {name: b"".join(part) for name, part in parts.items()}


def test_massive_is_split_by_partition(server, tmp_path):
    partitions = {"7": "train", "70": "test", "3": "dev", "12": "train"}
    records = [json.dumps({"id": name, "partition": split}) for name, split in sorted(partitions.items())]
    files = {"all": b"".join(map(entry, partitions)), "partitions": "\n".join(records).encode()}
    server.publish("amr/massive", files)
    g2t("fetch", "amr/massive", "--out", tmp_path)
    expected = {"train.amr": entry(7) + entry(12), "dev.amr": entry(3), "test.amr": entry(70)}
    assert unzipped(tmp_path / "amr/massive") == expected


@pytest.mark.parametrize("fault", ["checksum", "404", "broke off"])
def test_a_failed_download_is_one_message_and_leaves_no_file(fault, server, greek, tmp_path):
    last = list(server.files)[-1]
    if fault == "checksum":
        server.files[last] = b"<html>Please log in</html>"
    elif fault == "404":
        del server.files[last]
    else:
        server.lost = 10
    message = g2t("fetch", "ud/el_gdt", "--out", tmp_path, ok=False).stderr.splitlines()[-1]
    assert message.startswith(catalogue.HOST) and fault in message
    assert not list(tmp_path.rglob("*.gz"))


def test_a_download_is_tried_again_and_finished_ones_are_kept(server, greek, tmp_path):
    first, second, last = server.files
    content, server.busy = server.files.pop(last), 2
    g2t("fetch", "ud/el_gdt", "--out", tmp_path, ok=False)
    assert server.asked == [first] * 3 + [second] + [last] * 4
    server.files[last], server.asked = content, []
    g2t("fetch", "ud/el_gdt", "--out", tmp_path)
    assert server.asked == [last] and unzipped(tmp_path / "ud" / "el_gdt") == greek


def test_multi30k_gets_its_trees_once_there_is_a_parser(server, tmp_path, monkeypatch):
    spacy = pytest.importorskip("spacy")
    texts = {
        name: f"Otters  sleep in {name[:3]}.\nA gate opens\n".encode()
        for name in CORPORA["nmt/multi30k"].files
    }
    server.publish("nmt/multi30k", texts)
    monkeypatch.setitem(
        CORPORA, "nmt/multi30k", CORPORA["nmt/multi30k"]._replace(parser=str(tmp_path / "nlp"))
    )
    command, folder = ("fetch", "nmt/multi30k", "--out", tmp_path), tmp_path / "nmt" / "multi30k"
    assert "spacy download" in g2t(*command, ok=False).stderr
    assert unzipped(folder) == texts

    nlp = spacy.blank("en")
    nlp.add_pipe("parser").add_label("dep")
    nlp.initialize()
    nlp.to_disk(tmp_path / "nlp")
    g2t(*command)
    assert len(server.asked) == len(set(texts.values()))  # each content is downloaded once
    graphs = [example.graph for example in read_items([str(folder / "dev.en.conllu.gz")])]
    assert [node.label for node in graphs[0].nodes] == ["Otters", "sleep", "in", "dev", "."]
    assert [(graph.kind, len(graph.edges)) for graph in graphs] == [("parsed sentence", n) for n in (4, 2)]
    files = "--train", folder / "train.en.conllu.gz", "--train-target", folder / "train.de.gz"
    g2t("preprocess", "--task", "nmt", *files, "--out", tmp_path / "data")
