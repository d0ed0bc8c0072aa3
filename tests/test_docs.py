"""The manual's pointers lead somewhere."""

import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from graph2text.kinds.registry import KINDS

ROOT = Path(__file__).parent.parent
PAPERS = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")


def test_the_papers_page_names_real_code_settings_and_recipes():
    pointers = re.findall(r"((?:`[\w.]+`(?:, )?)+) in `([\w/]+)\.py`", PAPERS)
    assert len(pointers) == PAPERS.count(".py`")
    for names, path in pointers:
        module = import_module("graph2text." + path.replace("/", "."))
        assert attrgetter(*re.findall(r"[\w.]+", names))(module)
    settings = {key for kind in KINDS.values() for key in kind.settings.model_fields}
    last_cells = "".join(re.findall(r"\.py` \|(.*)\|", PAPERS))
    assert set(re.findall(r"`(\w+)(?:=[\w,]+)?`", last_cells)) <= settings
    recipes = {path.name for path in (ROOT / "recipes").iterdir()}
    assert set(re.findall(r"`([\w-]+\.sh)`", PAPERS)) <= recipes
