"""What holds for every kind of file: skipping, configuration, outputs and pipes."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import INPUTS, g2t

from graph2text.core.errors import UserError
from graph2text.formats.files.config import read_config
from graph2text.settings import SequenceSettings, resolve

ENTRY = "<entry><modifiedtripleset><mtriple>{}</mtriple></modifiedtripleset></entry>"
# The task, a good item, a bad one, and the file's layout.
KINDS = {
    "amr": ("amr", "(a / otter)", "(a / otter", "{}\n{}\n{}\n"),
    "jsonl": ("amr", '{"nodes": ["a"], "edges": []}', '{"nodes": ["a"', "{}\n{}\n{}\n"),
    "edges": ("amr", "a b\t(0,1,d)", "a b\t(0,2,d)", "{}\n{}\n{}\n"),
    "conllu": ("nmt", "1\ta\ta\tX\t_\t_\t0\troot\t_\t_", "1\ta\ta", "{}\n\n{}\n\n{}\n"),
    "text": ("nmt", "a b", "", "{}\n{}\n{}\n"),
    "table": ("kg", "a,b,c", "a,,c", "id,subject,predicate,object\n1,{}\n2,{}\n3,{}\n"),
    "webnlg": ("kg", ENTRY.format("a | b | c"), ENTRY.format("a b c"), "<benchmark>{}\n{}\n{}</benchmark>"),
}
CONFIG = '# Café\ndropout = 0.25\nattention = "dot"\n'


@pytest.mark.parametrize("kind", [*KINDS, "rdf"])
def test_a_skipped_item_is_reported_and_takes_its_target_with_it(kind, tmp_path):
    if kind == "rdf":
        task, graphs = "kg", tmp_path / "graphs"
        graphs.mkdir()
        for number, end in enumerate([".", "", "."]):
            (graphs / f"{number}.nt").write_text(f"<a:a> <a:b> <a:c> {end}\n")
    else:
        task, good, bad, layout = KINDS[kind]
        (graphs := tmp_path / "graphs").write_text(layout.format(good, bad, good))
    (targets := tmp_path / "targets").write_text("One.\nTwo.\nThree.\n")
    flags = ["--train", graphs, "--train-target", targets, "--dev", graphs, "--dev-target", targets]
    command = "preprocess", "--task", task, *flags, "--out", tmp_path / "data"
    message = g2t(*command, ok=False).stderr.strip()
    assert not (tmp_path / "data").exists()
    assert g2t(*command, "--skip-invalid").stderr.count(f"{message} (skipped)") == 2
    dev = (tmp_path / "data" / "dev.jsonl").read_text().splitlines()
    assert [json.loads(line)["text"] for line in dev] == ["One.", "Three."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_config_as_editors_save_it(encoding, end, tmp_path):
    (tmp_path / "a").write_bytes(CONFIG.replace("\n", end).rstrip().encode(encoding))
    assert read_config(str(tmp_path / "a")) == {"dropout": 0.25, "attention": "dot"}


@pytest.mark.parametrize(
    "line, message",
    [
        (b"widht = 64", ":4: there is no setting `widht`; did you mean `width`?"),
        (b"Width = 64", ":4: there is no setting `Width`; did you mean `width`?"),
        (b'"width" = -2', ":4: `width` cannot be `-2`"),
        (b"[training]\nwidth = 64", ":4: settings have no sections"),
        (b"decay = True", ":4: this is not valid TOML: Invalid value; put a word in straight quotes"),
        (b"dropout = 0.1", ":4: this is not valid TOML: Cannot overwrite"),
        (b"# caf\xe9", ":4: this is not valid UTF-8; save it as UTF-8"),
        (b"width = " + b"[" * 5000, ": a value here is nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_in_a_config_names_its_line(line, message, tmp_path):
    (path := tmp_path / "a").write_bytes(CONFIG.encode() + line)
    with pytest.raises(UserError) as error:
        resolve(SequenceSettings, {}, read_config(str(path)), {"seed": 2})
    assert str(error.value).startswith(f"{path}{message}") and "--encoding" not in str(error.value)


def test_a_flag_that_overrides_a_config_is_not_blamed_on_it(tmp_path):
    (tmp_path / "a").write_text(CONFIG, encoding="utf-8")
    with pytest.raises(UserError, match="^`dropout` cannot be `2`"):
        resolve(SequenceSettings, {}, read_config(str(tmp_path / "a")), {"dropout": 2})


def test_no_command_writes_over_its_input(data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "data")
    shutil.copy(INPUTS / "text" / "ref.txt", page := tmp_path / "texts.html")
    shutil.copy(INPUTS / "amr" / "shapes.amr", picture := tmp_path / "graphs.svg")
    for path, *command in [
        (copy / "dev.jsonl", "preprocess", "--train", copy / "dev.jsonl", "--out", copy),
        (page, "evaluate", page, "--ref", page, "--report", page),
        (picture, "inspect", picture, "--item", 1, "--svg", picture),
    ]:
        before = path.read_bytes()
        assert "overwrite" in g2t(*command, ok=False).stderr and path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "graph2text", "inspect", INPUTS / "amr" / "shapes.amr", "--json"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")
