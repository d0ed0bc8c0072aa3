"""Every recipe and benchmark still fits the code that it calls. test_benchmarks.py runs the benchmarks."""

import ast
import inspect
import os
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import click
import pytest
from conftest import g2t

from graph2text.cli import main, options
from graph2text.kinds.registry import kind_for
from graph2text.settings import Preprocessing, build_settings, resolve

ROOT = Path(__file__).parent.parent
RECIPES = sorted(path.name for path in (ROOT / "recipes").glob("*.sh") if os.access(path, os.X_OK))
SCRIPTS = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "benchmarks").rglob("*.py"))
ARGUMENTS = {"ldc.sh": ["RELEASE", "corpora", "out"]}
ARGUMENTS |= dict.fromkeys(["faithful.sh", "shortcuts.sh"], ("model", "graphs", "out"))

# Bash reads this first. g2t and Python only note their arguments, so a recipe goes on past missing files.
STAND_INS = r"""
set() { builtin set -u; }
note() { local IFS=$'\037'; printf '%s\036' "$*" >>"$CALLS"; }
g2t() { note g2t "$@"; }
hf() { note hf "$@"; }
python() { note python "$@"; }
python3() { note python "$@"; }
"""


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Gives the command lines of g2t and of Python in a recipe."""

    @cache
    def record(recipe):
        folder = tmp_path_factory.mktemp("recipe")
        for release in ("RELEASE", "LDC2015E86", "abstract_meaning_representation_amr_2.0"):
            (folder / "corpora" / release / "data" / "amrs" / "split").mkdir(parents=True)
        (folder / "stand-ins").write_text(STAND_INS)
        result = subprocess.run(
            [ROOT / "recipes" / recipe, *ARGUMENTS.get(recipe, ["corpora", "out"])],
            cwd=folder,
            env=os.environ | {"BASH_ENV": "stand-ins", "CALLS": str(folder / "calls"), "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        faults = ("unbound variable", "command not found", "syntax error", "Permission denied")
        assert not any(fault in result.stderr for fault in faults), result.stderr
        return [line.split("\037") for line in (folder / "calls").read_text().split("\036")[:-1]]

    return record


def parse(words):
    """A command's arguments, as the real command takes them."""
    return main.commands[words[0]].make_context(words[0], words[1:], click.Context(main)).params


def trainings(lines):
    """The preprocessing, the preset and the choices of each `g2t train`, but of those from a ready model."""
    prepared = {}
    for program, *words in lines:
        given = options.given(parse(words)) if program == "g2t" else {}
        if words[0] == "preprocess" and "start" not in given:
            chosen = {key: value for key, value in given.items() if key in Preprocessing.model_fields}
            prepared[given["out"]] = build_settings(Preprocessing, chosen)
        elif words[0] == "preprocess":
            prepared[given["out"]] = next(iter(prepared.values()), None)
        elif words[0] == "train" and prepared.get(given["data"]):
            chosen = dict(pair.split("=", 1) for pair in given["pairs"])
            chosen |= {key: given[key] for key in ("epochs", "steps", "minutes", "seed") if key in given}
            yield prepared[given["data"]], given.get("mode"), given.get("preset", "small"), chosen


@pytest.mark.skipif(sys.platform == "win32", reason="recipes are for bash")
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipes_commands_flags_and_settings_exist(recipe, calls):
    assert calls(recipe)
    for preprocessing, mode, preset, chosen in trainings(calls(recipe)):
        kind = kind_for(preprocessing, mode)
        resolve(kind.settings, kind.presets[preset], chosen)
    for program, first, *rest in calls(recipe):
        if program == "python" and first != "-":
            assert (ROOT / f"{rest[0].replace('.', '/')}.py" if first == "-m" else Path(first)).is_file()


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_benchmark_imports_what_exists_and_calls_it_rightly(script):
    tree, imported = ast.parse((ROOT / script).read_bytes()), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "graph2text":
            module = import_module(node.module)
            for name in node.names:
                found = getattr(module, name.name, None)
                imported[name.asname or name.name] = (
                    import_module(f"{node.module}.{name.name}") if found is None else found
                )
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and inspect.isroutine(called := signature_owner(node.func, imported)):
            keywords = {keyword.arg: None for keyword in node.keywords}
            if None not in keywords and not any(isinstance(each, ast.Starred) for each in node.args):
                inspect.signature(called).bind(*node.args, **keywords)


def signature_owner(node, imported):
    """The function that `name(...)` or `module.name(...)` calls, if it is ours."""
    if isinstance(node, ast.Attribute) and inspect.ismodule(
        module := imported.get(getattr(node.value, "id", 0))
    ):
        found = getattr(module, node.attr)
    else:
        found = imported.get(getattr(node, "id", None))
    if inspect.isclass(found) and inspect.isfunction(found.__init__):
        return found.__init__.__get__(found)
    return found if inspect.isfunction(found) else None


@pytest.mark.slow
def test_the_settings_of_every_recipe_train_and_decode(calls, toy, monkeypatch):
    monkeypatch.chdir(toy)
    left_out = {"epochs", "minutes", "seed"} | {"bert", "word_vectors", "language_model"}  # need a download
    small = {"width": 8, "heads": 2, "feed_forward": 8, "steps": 1, "beam": 1, "verify": False}
    runs = set()
    for recipe in RECIPES:
        for preprocessing, mode, preset, chosen in trainings(calls(recipe)):
            fields = kind_for(preprocessing, mode).settings.model_fields
            kept = {key: value for key, value in (chosen | small).items() if key in fields.keys() - left_out}
            flags = [f"--set={key}={value}" for key, value in sorted(kept.items())]
            flags += ["--preset", preset, *(["--mode", mode] if mode else [])]
            runs.add((preprocessing.task, bool(preprocessing.backbone), tuple(flags)))
    assert len(runs) > 20
    for number, (task, backbone, flags) in enumerate(sorted(runs)):
        if not (data := Path(f"{task}-{backbone}")).exists():
            more = ["--backbone", "t5"] if backbone else []
            more += ["--train-target", "german"] if task == "nmt" else []
            g2t("preprocess", "--task", task, "--train", task, *more, "--out", data)
        g2t("train", data, "--out", f"model-{number}", "--device", "cpu", *flags)  # its validation decodes
