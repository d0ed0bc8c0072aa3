"""The manual's pointers lead somewhere, and its commands are real."""

import re
import shlex
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest
from conftest import g2t

from graph2text.cli import main
from graph2text.kinds.registry import KINDS

ROOT = Path(__file__).parent.parent
PATTERNS = (
    "*.md",
    "docs/*.md",
    "recipes/*.md",
    "data/*.md",
    "data/models/*.md",
    "data/models/graph2text_models/*/*.md",
)
PAGES = {
    path: path.read_text(encoding="utf-8") for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))
}
MANUAL = "\n".join(text for path, text in PAGES.items() if path.name != "CHANGELOG.md")
MODELS = PAGES[ROOT / "docs" / "models.md"]


def anchors(page):
    prose = re.sub(r"(?s)```.*?```", "", page)
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", prose)
    }


def commands():
    """The arguments of each `g2t` command in a block of code."""
    blocks = "".join(re.findall(r"(?s)```(?:sh|console)\n(.*?)```", MANUAL)).replace("\\\n", "")
    return [shlex.split(line, comments=True) for line in re.findall(r"(?m)^(?:\$ )?g2t (.*)", blocks)]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for path, page in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            target = (path.parent / file).resolve() if file else path
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target.absolute()])):
                broken.append(f"{path.relative_to(ROOT)}: {file}#{anchor}")
    assert not broken


def test_the_code_names_only_pages_that_exist():
    sources = [
        path for folder in ("graph2text", "benchmarks", "recipes") for path in (ROOT / folder).rglob("*.py")
    ]
    named = {page for path in sources for page in re.findall(r"\bdocs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named and not [page for page in named if not (ROOT / page).exists()]


def test_the_recipes_and_benchmarks_exist():
    recipes = {path.name for path in (ROOT / "recipes").iterdir()}
    assert set(re.findall(r"[`/]([\w-]+\.sh)\b", MANUAL)) <= recipes
    for module in re.findall(r"(?:`|-m )((?:benchmarks|recipes)\.[\w.]+)", MANUAL):
        path = ROOT / module.replace(".", "/")
        assert path.is_dir() or path.with_suffix(".py").exists(), module


def test_every_command_has_the_flags_that_it_is_shown_with():
    assert len(commands()) > 30
    for name, *arguments in commands():
        parameters = main.get_command(None, name).params
        known = {flag for parameter in parameters for flag in parameter.opts + parameter.secondary_opts}
        assert {word for word in arguments if word.startswith("--")} <= known, (name, arguments)


@pytest.mark.parametrize(
    "arguments",
    [rest for name, *rest in commands() if name == "inspect" and rest[0].startswith("data/")],
    ids=" ".join,
)
def test_the_commands_that_inspect_the_examples_run(arguments, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert g2t("inspect", *arguments).stdout


def test_the_models_page_names_real_code_and_settings():
    pointers = re.findall(r"((?:`[\w.]+`(?:, )?)+) in `([\w/]+)\.py`", MODELS)
    assert len(pointers) == len(re.findall(r" in `[\w/]+\.py`", MODELS)) > 10
    for names, path in pointers:
        module = import_module("graph2text." + path.replace("/", "."))
        assert attrgetter(*re.findall(r"[\w.]+", names))(module)
    settings = {key for kind in KINDS.values() for key in kind.settings.model_fields}
    last_cells = "".join(re.findall(r"\.py` \|(.*)\|", MODELS))
    assert set(re.findall(r"`(\w+)(?:=[\w,]+)?`", last_cells)) <= settings
