"""Downloading a backbone, from a hub of our own on this machine."""

import errno
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import g2t
from huggingface_hub import constants, file_download
from stored.make import random_t5

from graph2text import UserError
from graph2text.core import hub
from graph2text.core.pretrained import find_file

GRAPHS = Path(__file__).parent.parent / "data" / "example.amr"
FIRST, SECOND = "1" * 40, "2" * 40


class Handler(BaseHTTPRequestHandler):
    """The server's `faults` answer the next requests of each method: a status, or "cut" for half a file."""

    def answer(self):
        *_, revision, name = self.path.split("/")
        commit = self.server.main if revision == "main" else revision
        if "/resolve/" not in self.path:
            return self.send_error(404)
        self.server.requests.append((self.command, commit, name))
        faults = self.server.faults[self.command]
        fault, path = faults.pop(0) if faults else None, self.server.folder / name
        content = path.read_bytes() if path.is_file() else b""
        self.send_response(fault if isinstance(fault, int) else 200 if content else 404)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", 0 if isinstance(fault, int) else len(content))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET" and not isinstance(fault, int):
            self.wfile.write(content[: len(content) // 2] if fault else content)
        return None

    do_HEAD = do_GET = answer

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    random_t5(str(folder := tmp_path_factory.mktemp("t5")))
    return folder


@pytest.fixture
def server(t5, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.main, server.requests, server.faults = t5, FIRST, [], {"HEAD": [], "GET": []}
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        for module in (constants, file_download):  # older versions read their own copy
            monkeypatch.setattr(module, "HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        assert file_download.hf_hub_url("owner/t5", "config.json").startswith(address)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(name="config.json"):
    return find_file("owner/t5", "", name, "a test")


def test_a_model_keeps_its_backbones_commit_and_needs_the_hub_only_once(server, tmp_path, monkeypatch):
    data, model = tmp_path / "data", tmp_path / "model"
    said = g2t("preprocess", "--backbone", "owner/t5", "--train", GRAPHS, "--out", data).stderr
    assert "Downloading tokenizer.json of owner/t5" in said
    server.main = SECOND
    g2t("train", data, "--out", model, "--preset=lora", "--steps=1", "--device=cpu")
    assert json.loads((model / "model.json").read_bytes())["preprocessing"]["revision"] == FIRST
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "another cache"))
    texts = g2t("decode", model, GRAPHS, "--beam=1").stdout
    assert {commit for _, commit, _ in server.requests} == {FIRST}
    server.requests.clear()
    assert g2t("decode", model, GRAPHS, "--beam=1").stdout == texts and not server.requests


def test_a_pinned_commit_is_fetched_unless_another_is_named(server, monkeypatch):
    monkeypatch.setitem(hub.PINNED, "owner/t5", SECOND)
    assert fetch().parent.name == SECOND
    assert find_file("owner/t5", FIRST, "config.json", "a test").parent.name == FIRST


def test_a_file_that_a_model_lacks_is_asked_for_once(server):
    assert fetch("spiece.model") is None is fetch("spiece.model")
    assert len(server.requests) == 1


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize(
    ("status", "cause", "passes"),
    [
        (401, "no such model, or it is private", False),
        (403, "refuses access", False),
        (429, "limits how often", True),
        (503, "the hub is failing", True),
    ],
)
def test_a_refusal_is_named_and_only_a_passing_one_is_retried(server, method, status, cause, passes):
    server.faults[method] = [status] * 100
    with pytest.raises(UserError, match=f"`owner/t5` cannot be downloaded: .*{cause}.*status {status}"):
        fetch()
    assert (len(server.faults[method]) < 99) == passes
    server.faults[method] = [status] * 2 * passes
    assert fetch().read_bytes() == (server.folder / "config.json").read_bytes()


def test_a_broken_download_is_retried_and_never_kept(server):
    server.faults["GET"] = ["cut"] * 100
    with pytest.raises(UserError, match="the download broke off"):
        fetch()
    server.faults["GET"] = ["cut"] * 2
    assert fetch().read_bytes() == (server.folder / "config.json").read_bytes()


def test_a_hub_that_cannot_be_reached_is_named(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(UserError, match="not on this machine, and http://127.* cannot be reached"):
        fetch()


def test_a_full_cache_is_named(server, monkeypatch):
    def full(*arguments, **keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(file_download, "http_get", full)
    with pytest.raises(UserError, match="cache cannot be used: No space left on device; .* HF_HOME"):
        fetch()


def test_deleting_the_damaged_file_that_is_named_mends_the_cache(server, tmp_path):
    fetch("tokenizer.json").write_bytes(b'{"version": "1.')
    command = "preprocess", "--backbone", "owner/t5", "--train", GRAPHS, "--out", tmp_path / "data"
    place, _, cause = g2t(*command, ok=False).stderr.splitlines()[-1].partition(": ")
    assert cause.startswith("this is damaged or cut off")
    Path(place).unlink()
    g2t(*command)
