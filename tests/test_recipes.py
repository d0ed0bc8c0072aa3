import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import INPUTS, g2t

from graph2text.formats import read_items, read_texts
from graph2text.kinds.registry import KINDS

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    "name, release, copy, prefix",
    [
        ("2015e86", "LDC2015E86_DEFT_Phase_2_AMR_Annotation_R1", "amrs", "deft-p2-amr-r1"),
        ("2017t10", "abstract_meaning_representation_amr_2.0", "alignments", "amr-release-2.0"),
    ],
)
@pytest.mark.slow
def test_ldc_recipes_on_a_mock_of_the_release(name, release, copy, prefix, tmp_path):
    data = tmp_path / "my corpora" / release / "data"
    (data / "amrs" / "split").mkdir(parents=True)
    content = (INPUTS / "amr" / ("ldc-header.amr" if copy == "amrs" else "alignments.amr")).read_bytes()
    for split in ("training", "dev"):
        (data / copy / "split" / split).mkdir(parents=True)
        for section in ("bolt", "proxy"):
            (data / copy / "split" / split / f"{prefix}-{copy}-{split}-{section}.txt").write_bytes(content)
    recipe = ROOT / "recipes" / f"amr-ldc{name}.sh"
    command = [recipe, tmp_path / "my corpora", tmp_path / "out", "--steps", "1", "--set", "width=16"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("BLEU") and "4 training items, 4 dev items" in result.stderr


def test_the_example_files_hold_the_same_items():
    amr, jsonl = (list(read_items([str(ROOT / "data" / f"example.{kind}")])) for kind in ("amr", "jsonl"))
    assert amr == jsonl
    for kind in ("amr", "blocks.txt", "conllu", "jsonl", "tsv", "txt"):
        assert read_texts([str(ROOT / "data" / f"example.{kind}")]) == [example.texts for example in amr]


def test_help_lists_every_setting():
    text = g2t("train", "--help").stdout
    assert all(f"{name}=" in text for kind in KINDS.values() for name in kind.settings.model_fields)
