"""Damage does not pass, and a write takes nothing that it should not."""

import shutil
import stat
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch
from conftest import g2t

from graph2text.core import storage
from graph2text.models.weights import load_tensors, save_tensors
from graph2text.prepared import corpus as prepared

V1 = Path(__file__).parent / "stored" / "v1"
EXAMPLE = Path(__file__).parent.parent / "data" / "example.amr"


def zero_second_half(path):
    content = path.read_bytes()
    half = (len(content) - 8 - int.from_bytes(content[:8], "little")) // 2  # of what follows the header
    path.write_bytes(content[:-half] + bytes(half))


def test_any_changed_value_fails_the_checksum(tmp_path):
    save_tensors(path := tmp_path / "weights", {"a": torch.ones(100), "b": torch.zeros(100)})
    assert load_tensors(path)["a"].sum() == 100
    path.write_bytes(path.read_bytes()[:-1] + b"\x01")
    with pytest.raises(storage.Damaged, match="checksum"):
        load_tensors(path)


@pytest.mark.parametrize("kind", ["sequence", "tree", "backbone"])
def test_damage_to_the_releases_weights_and_snapshots_is_found(kind, tmp_path, monkeypatch):
    shutil.unpack_archive(V1 / f"{kind}.txz", tmp_path)
    monkeypatch.chdir(tmp_path)
    weights, (snapshot,) = Path("model/weights.safetensors"), Path("model").glob("snapshot-*")
    tensors = safetensors.torch.load(weights.read_bytes())
    for path in (weights, snapshot):
        zero_second_half(path)
    assert "of its values are zero" in g2t("decode", "model", "graphs", ok=False).stderr
    assert "of its values are zero" in g2t("average", "model", "--out", "mean", ok=False).stderr
    tensors["embedding.weight"][0, 0] = torch.inf
    safetensors.torch.save_file(tensors, weights)
    assert "`embedding.weight` is not finite" in g2t("decode", "model", "graphs", ok=False).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="permissions are POSIX's")
def test_a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual(tmp_path):
    def mode(name):
        return stat.S_IMODE((tmp_path / name).stat().st_mode)

    (tmp_path / "usual").touch()
    (tmp_path / "private").touch(0o600)
    storage.write_bytes(tmp_path / "private", b"text")
    save_tensors(tmp_path / "new", {"a": torch.ones(1)})
    assert (mode("private"), mode("new")) == (0o600, mode("usual"))


def test_two_runs_of_preprocess_cannot_share_a_folder(tmp_path):
    command = "preprocess", "--train", EXAMPLE, "--out", tmp_path
    with prepared.lock(tmp_path), storage.scratch(tmp_path) as others_work:
        assert "another run is preparing" in g2t(*command, ok=False).stderr
        assert others_work.exists()
    g2t(*command)
