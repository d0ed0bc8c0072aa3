"""What earlier releases stored must still work, and what they made public must still be there."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import g2t
from safetensors import safe_open
from stored.make import KINDS
from stored.public import PINNED, public

from graph2text.kinds.sequence import pieces
from graph2text.kinds.tree import lexicon
from graph2text.models import folder as model_folder
from graph2text.prepared import corpus as prepared
from graph2text.training import checkpoint

ARCHIVES = sorted((Path(__file__).parent / "stored").glob("v*/*.txz"))
VERSIONS = {
    prepared.MANIFEST: prepared.VERSION,
    pieces.VOCABULARY_FILE: pieces.VERSION,
    lexicon.LEXICON_FILE: lexicon.VERSION,
    model_folder.MANIFEST: model_folder.VERSION,
    model_folder.CHECKPOINTS[0]: checkpoint.VERSION,
}


def records(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_stored_folders_decode_as_they_did_and_train_on(archive, tmp_path, monkeypatch):
    shutil.unpack_archive(archive, tmp_path)
    monkeypatch.chdir(tmp_path)
    now = records(g2t("decode", "model", "graphs", "--json", "--beam", 1, "--device", "cpu").stdout)
    then = records(Path("output.jsonl").read_text(encoding="utf-8"))
    assert [line["text"] for line in now] == [line["text"] for line in then]
    assert [line["score"] for line in now] == pytest.approx([line["score"] for line in then], abs=1e-3)

    stored = json.loads(Path("model/model.json").read_bytes())["settings"]
    again = stored | {"subgraphs": ",".join(stored["subgraphs"]), "steps": 3}
    flags = "--device", "cpu", *(f"--set={key}={value}" for key, value in again.items())
    assert "Resuming from step 2" in g2t("train", "data", "--out", "model", *flags).stderr
    assert [line["step"] for line in records(Path("model/log.jsonl").read_text())] == [2, 3]
    assert "Done" in g2t("train", "data", "--from", "model", "--out", "tuned", "--steps", 1).stderr


def test_every_format_version_and_kind_is_stored(tmp_path):
    found = defaultdict(set)
    for archive in ARCHIVES:
        shutil.unpack_archive(archive, tmp_path / archive.parent.name / archive.stem)
    for path in (path for name in VERSIONS for path in tmp_path.rglob(name)):
        fields = json.loads(path.read_bytes()) if path.suffix == ".json" else safe_open(path, "np").metadata()
        found[path.name].add(int(fields["format_version"]))
    wanted = {name: set(range(1, version + 1)) for name, version in VERSIONS.items()}
    assert found == wanted and {archive.stem for archive in ARCHIVES} == {*KINDS}, "see tests/stored/make.py"


def test_nothing_public_is_taken_away(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    assert pinned and not sorted(pinned - public())
