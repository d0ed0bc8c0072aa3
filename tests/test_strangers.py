"""A folder from anyone runs no code and reaches nothing outside, and each fault in it gets a message."""

import json
import os
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import spacy
import torch
import transformers
from conftest import g2t
from stored.make import KINDS, make

from graph2text.core import storage, trust
from graph2text.core.devices import CPU
from graph2text.core.errors import UserError
from graph2text.formats import read_items
from graph2text.formats.trees.parser import parse
from graph2text.models import folder as model_folder
from graph2text.prepared.corpus import PreparedCorpus

UNREAD = {"log.jsonl", "curves.svg", "checkpoint.safetensors", "snapshot-000000002.safetensors"}
OPENERS = {"data": PreparedCorpus, "model": lambda folder: model_folder.load(folder, CPU)}
MARKING = "open('ran', 'w').close()"


class Marking:
    def __reduce__(self):
        return exec, (MARKING,)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("made")
    with pytest.MonkeyPatch.context() as patch:
        for kind in KINDS:
            (root / kind).mkdir()
            patch.chdir(root / kind)
            make(kind)
    return root


@pytest.fixture
def enter(made, tmp_path, monkeypatch):
    """Work in a copy of one kind's folders, with nothing trusted. No test may leave the mark of code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(trust, "_named", set())
    monkeypatch.delenv(trust.VARIABLE, raising=False)
    yield lambda kind: shutil.copytree(made / kind, tmp_path, dirs_exist_ok=True)
    assert not (tmp_path / "ran").exists()


def read_files(pattern="*"):
    """Each file that opening a folder reads. It is put right again after its turn."""
    for folder in OPENERS:
        for path in sorted(Path(folder).glob(pattern)):
            if path.name not in UNREAD and not path.name.startswith("."):
                content = path.read_bytes()
                yield path, content
                path.unlink(missing_ok=True)
                path.write_bytes(content)


def refusal(path):
    with pytest.raises(UserError) as caught:
        OPENERS[path.parent.name](path.parent)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def change(path, *keys, to):
    whole = inner = json.loads(Path(path).read_bytes())
    for key in keys[:-1]:
        inner = inner[key]
    inner[keys[-1]] = to
    Path(path).write_text(json.dumps(whole))
    return Path(path)


def places(value, keys=()):
    """The keys of each value, and in a list or a table of words those of the first."""
    inside = [*value] if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in inside if isinstance(value, dict) and len(keys) < 2 else inside[:1]:
        yield (*keys, key), value[key]
        yield from places(value[key], (*keys, key))


@pytest.mark.parametrize("kind", KINDS)
def test_a_missing_or_cut_off_file_is_named(enter, kind):
    enter(kind)
    for path, content in read_files():
        for size in (0, len(content) // 2, len(content) - 2):
            path.write_bytes(content[:size])
            assert f"{path}: this is damaged or cut off" in refusal(path)
        path.unlink()
        said = refusal(path)
        assert path.name in said and ("missing" in said or "it has no" in said)


@pytest.mark.parametrize("kind", KINDS)
def test_newer_versions_and_wrong_types_are_named(enter, kind):
    enter(kind)
    for path, content in read_files("*.json"):
        path.write_text("[]")
        assert f"{path}: this is damaged" in refusal(path)
        if path.name == "tokenizer.json":
            continue
        for version, cause in (
            (99, "upgrade graph2text"),
            ("1", "`format_version`"),
            (0, "`format_version`"),
        ):
            path.write_bytes(content)
            assert cause in refusal(change(path, "format_version", to=version))
        for keys, value in places(json.loads(content)) if path.parent.name == "model" else ():
            path.write_bytes(content)
            change(path, *keys, to=7 if isinstance(value, list | dict) else [[7]])
            assert keys == ("written_by",) or f"{path}: this is damaged" in refusal(path), keys


@pytest.mark.parametrize(
    ("kind", "name", "keys", "value", "cause"),
    [
        ("sequence", "model.json", ["settings", "width"], "wide", "`width`: Input should be a valid integer"),
        ("sequence", "model.json", ["settings", "width"], 8, "does not fit model.json"),
        ("sequence", "model.json", ["settings", "encoder_layers"], 10**9, "over 1000 layers"),
        ("sequence", "model.json", ["settings", "subgraphs"], ["mine"], "no subgraph `mine`"),
        ("sequence", "model.json", ["settings", "novelty"], 1, "`novelty` is unknown, unless to a newer"),
        ("sequence", "model.json", ["preprocessing", "task"], "sql", "`sql` is unknown, unless to a newer"),
        ("sequence", "model.json", ["mode"], "tree", "`mode` cannot be 'tree'"),
        ("sequence", "vocabulary.json", ["edge_types"], [], "must include"),
        ("tree", "lexicon.json", ["lexicon", "function_words"], [["of"]], "a form, a lemma and a tag"),
        ("backbone", "vocabulary.json", ["backbone", "vocabulary"], 10**12, "sizes of a T5"),
        ("backbone", "vocabulary.json", ["backbone", "heads"], -1, "damaged"),
        ("backbone", "tokenizer.json", ["normalizer"], {"type": "Precompiled"}, "damaged"),
    ],
)
def test_senseless_values_are_refused(enter, kind, name, keys, value, cause):
    enter(kind)
    assert cause in refusal(change(f"model/{name}", *keys, to=value))


@pytest.mark.parametrize(
    ("kind", "name", "before", "after"),
    [
        ("sequence", "vocabulary.json", b":ARG0", b":ARG7"),
        ("sequence", "subwords.model", b"\n\x01e\x15", b"\n\x01~\x15"),
        ("tree", "lexicon.json", b"NOUN", b"NOUM"),
        ("backbone", "tokenizer.json", b'"q"', b'"qq"'),
    ],
)
def test_a_changed_vocabulary_is_refused_but_not_for_its_line_ends(enter, kind, name, before, after):
    enter(kind)
    for path in Path("model").glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert model_folder.load(Path("model"), CPU)
    path = Path("model", name)
    path.write_bytes(path.read_bytes().replace(before, after, 1))
    assert f"{path}: this is damaged or cut off (its checksum" in refusal(path)


def test_weights_of_another_type_and_a_changed_corpus_are_refused(enter):
    enter("sequence")
    weights, nodes = Path("model/weights.safetensors"), Path("data/train.nodes.npy")
    tensors = safetensors.torch.load(weights.read_bytes())
    safetensors.torch.save_file(tensors | {"norm.bias": tensors["norm.bias"].long()}, weights)
    assert "at `norm.bias`" in refusal(weights)
    np.save(nodes, np.load(nodes) + 10**6)
    assert "a file has changed" in refusal(nodes)


@pytest.mark.parametrize("kind", KINDS)
def test_faults_of_checkpoints_and_snapshots_are_named(enter, kind):
    enter(kind)
    settings = json.loads(Path("model/model.json").read_bytes())["settings"] | {"subgraphs": "default"}
    resume = "train", "data", "--out", "model", *(f"--set={key}={value}" for key, value in settings.items())
    checkpoint, (snapshot,) = Path("model/checkpoint.safetensors"), Path("model").glob("snapshot-*")
    checkpoint.write_bytes(checkpoint.read_bytes().replace(b'"format_version":"2"', b'"format_version":"9"'))
    assert "upgrade graph2text" in g2t(*resume, ok=False).stderr
    for path, command in ((checkpoint, resume), (snapshot, ("average", "model", "--out", "mean"))):
        path.write_bytes(path.read_bytes()[:-2])
        assert f"{path}: this is damaged or cut off" in g2t(*command, ok=False).stderr
    checkpoint.unlink()
    assert "has no checkpoint.safetensors" in g2t(*resume, ok=False).stderr


def test_lack_of_memory_is_not_taken_for_damage():
    with pytest.raises(RuntimeError, match="allocate memory"), storage.reading(Path("checkpoint")):
        torch.empty(2**60, dtype=torch.uint8)


def test_nothing_is_unpickled(enter):
    enter("tree")
    for path, _ in read_files("*.[ns]*"):
        path.write_bytes(pickle.dumps(Marking()))
        assert "damaged" in refusal(path)
    np.save(path := Path("data/train.nodes.npy"), np.array([Marking()]))
    assert "damaged" in refusal(path)


@pytest.mark.skipif(sys.platform == "win32", reason="links and named pipes are POSIX's")
def test_no_link_leads_out_of_a_folder(enter):
    enter("tree")
    for path, _ in read_files():
        path.replace(outside := Path("outside").resolve())
        path.symlink_to(outside)
        assert f"{path}: this is a link that leads out" in refusal(path)

    (log := Path("model/log.jsonl")).unlink()
    log.symlink_to("../graphs")
    before = Path("graphs").read_bytes()
    assert "leads out" in g2t("train", "data", "--out", "model", ok=False).stderr
    assert Path("graphs").read_bytes() == before
    log.unlink()
    os.mkfifo(log)
    assert "no ordinary file" in refusal(log)
    log.unlink()

    Path("model/weights.safetensors").replace("model/best")
    Path("model/weights.safetensors").symlink_to("best")
    Path("latest").symlink_to("model")
    assert g2t("decode", "latest", "graphs").stdout


def test_a_model_needs_no_backbone_and_loads_none(enter, monkeypatch):
    enter("backbone")
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert g2t("decode", "model", "graphs", "--beam", 1).stdout


def test_a_corpus_backbone_runs_no_code(enter):
    enter("backbone")
    Path("t5/own.py").write_text(MARKING)
    change("t5/config.json", "auto_map", to={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    g2t("train", "data", "--out", "new", "--steps", 1)
    Path("t5/model.safetensors").unlink()
    torch.save(Marking(), "t5/pytorch_model.bin")
    assert "cannot be loaded" in g2t("train", "data", "--out", "other", "--steps", 1, ok=False).stderr


def test_a_stored_parser_must_be_an_installed_one(enter, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("parser").add_label("dep")
    nlp.initialize()
    nlp.to_disk("mine")
    Path("text").write_text("Otters sleep\nGates open\n")
    sides = "--task", "nmt", "--train", "text", "--train-target", "text"
    g2t("preprocess", *sides, "--parser", "mine", "--out", "data")
    g2t("train", "data", "--out", "model", "--preset", "tiny", "--steps", 1)
    trust._named.clear()
    Path("marking.py").write_text(MARKING)
    Path("marking-1.dist-info").mkdir()
    Path("marking-1.dist-info/METADATA").write_text("Name: marking\nVersion: 1\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert spacy.util.is_package("marking")
    commands = [
        ("decode", "model", "text"),
        ("score", "model", "text", "--target", "text"),
        ("inspect", "text", "--item", 1, "--model", "model"),
        ("preprocess", *sides, "--from", "model", "--out", "again"),
    ]
    for name in ("marking", str(Path("mine").resolve()), "mine"):
        change("model/model.json", "preprocessing", "parser", to=name)
        for command in commands:
            assert "is not an installed one" in g2t(*command, ok=False).stderr

    with monkeypatch.context() as patch:
        patch.setenv(trust.VARIABLE, os.pathsep.join(["other", "mine"]))
        assert g2t(*commands[1]).stdout
    with monkeypatch.context() as patch:
        patch.setattr(spacy.util, "get_installed_models", lambda: ["mine"])
        assert parse(read_items(["text"], "text"), "mine")[0].graph.edges
    assert g2t(*commands[1], "--parser", "mine").stdout


def test_a_stored_bert_must_be_an_installed_one_and_runs_no_code(enter, monkeypatch):
    enter("tree")
    Path("vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n")
    transformers.BertTokenizer.from_pretrained(".").save_pretrained("bert")
    sizes = {"hidden_size": 2, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=5, **sizes)).save_pretrained("bert")
    train = "train", "data", "--out", "informed", "--preset", "tiny", "--set", "bert=bert", "--steps"
    decode = "decode", "informed", "graphs"
    for steps in (1, 2):  # its own run resumes, as the command names it
        g2t(*train, steps)
        trust._named.clear()
    Path("bert/own.py").write_text(MARKING)
    change("bert/config.json", "auto_map", to={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    change("bert/tokenizer_config.json", "auto_map", to={"AutoTokenizer": ["own.Tokenizer", None]})

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", "cache")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in ("someone/bert", str(Path("bert").resolve()), "informed/../bert", "bert"):
        change("informed/model.json", "settings", "bert", to=name)
        for command in (decode, ("train", "data", "--from", "informed", "--out", "tuned")):
            assert "is not an installed one" in g2t(*command, ok=False).stderr
    with monkeypatch.context() as patch:
        patch.setenv(trust.VARIABLE, "bert")
        texts = g2t(*decode).stdout

    shutil.copytree("bert", f"cache/models--someone--bert/snapshots/{'0' * 40}")
    Path("cache/models--someone--bert/refs").mkdir()
    Path("cache/models--someone--bert/refs/main").write_text("0" * 40)
    change("informed/model.json", "settings", "bert", to="someone/bert")
    assert g2t(*decode).stdout == texts
    trust._named.clear()
    shutil.copytree("bert", "someone/bert")
    assert "is not an installed one" in g2t(*decode, ok=False).stderr
