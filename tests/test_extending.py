"""The manual's page from an idea to a table, run as a reader would, but with shorter training."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import g2t
from test_plugins import forget

import graph2text

PAGE = (Path(__file__).parent.parent / "docs" / "extending.md").read_text(encoding="utf-8")
SHORTER = "--steps", 2, "--set", "beam=1", "--device", "cpu"
EXTRA = {"sweep": (*SHORTER, "--seeds", 2, "--jobs", 1), "train": SHORTER}


@pytest.mark.slow
def test_the_page_leads_from_an_idea_to_a_table(files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    request.addfinalizer(forget)
    for name, code in re.findall(r"(?s)`(\w+\.py)`:\n\n```python\n(.*?)```", PAGE):
        Path(name).write_text(code, encoding="utf-8")
    assert len(Path("siblings.py").read_text().splitlines()) < 20
    printed = {}
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", PAGE)).replace("\\\n", "").splitlines():
        _, command, *arguments = shlex.split(line)
        forget()
        if command == "demo":  # which has its own test
            shutil.copytree(files, "demo", ignore=lambda _, names: [n for n in names if ".amr" not in n])
        else:
            printed[command] = g2t(command, *arguments, *EXTRA.get(command, ())).stdout
    header, *rows = (
        re.split(r"  +", line.strip()) for line in printed["sweep"].split("\n\n")[0].splitlines()
    )
    assert [row[0] for row in rows] == ["base", "siblings", "wider"] and len(rows[1]) == len(header)
    base, siblings, wider = (int(row[-2].replace(",", "")) for row in rows)
    assert wider - base == pytest.approx(siblings - base, rel=0.1)
    assert all(f"BLEU by {field}" in printed["sweep"] for field in ("nodes", "depth", "reentrancies"))
    assert '"name": "siblings"' in Path("attention.html").read_text(encoding="utf-8")
    assert len(printed["decode"].splitlines()) == 20
    assert graph2text.read(["otter -eats-> fish Otters eat fish."])[0].texts == ["Otters eat fish."]
