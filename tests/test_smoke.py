"""Every recipe and benchmark still fits the code that it calls. The tests marked `slow` also run them."""

import ast
import gzip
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
from graph2text.kinds import kind_for
from graph2text.settings import Preprocessing, build_settings, resolve

ROOT = Path(__file__).parent.parent
RECIPES = sorted(
    path.name for path in (ROOT / "benchmarks" / "recipes").glob("*.sh") if os.access(path, os.X_OK)
)
SCRIPTS = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "benchmarks").rglob("*.py"))
ARGUMENTS = {"ldc.sh": ["RELEASE", "corpora", "out"], "faithful.sh": ["model", "graphs", "out"]}

# Bash reads this first. g2t and Python only note their arguments, so a recipe goes on past missing files.
STAND_INS = r"""
set() { builtin set -u; }
note() { local IFS=$'\037'; printf '%s\036' "$*" >>"$CALLS"; }
g2t() { note g2t "$@"; }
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
            [ROOT / "benchmarks" / "recipes" / recipe, *ARGUMENTS.get(recipe, ["corpora", "out"])],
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


@pytest.fixture(scope="module")
def toy(files, trees, tmp_path_factory):
    """A folder with a few items of each task, a tiny T5, and the corpora that some benchmarks name."""
    from test_backbone import make_backbone
    from transformers import AutoTokenizer

    from graph2text.samples import pairs

    folder = tmp_path_factory.mktemp("toy")
    amr, conllu = (files / "dev.amr").read_bytes(), (trees / "dev.conllu").read_bytes()
    german = "".join(f"Der Otter schläft {count} Mal.\n" for count in range(20)).encode()
    contents = {"amr": amr, "sr": conllu, "nmt": conllu, "german": german}
    contents["kg"] = pairs.as_table(pairs.biographies(20)).encode()
    contents |= {"amr.gz": gzip.compress(amr), "sr.gz": gzip.compress(conllu)}
    for split in ("train", "dev"):
        contents[f"corpora/nmt/multi30k/{split}.en.conllu.gz"] = gzip.compress(conllu)
        contents[f"corpora/nmt/multi30k/{split}.de.gz"] = gzip.compress(german)
    for name in ("little-prince", "massive", "bio"):
        contents[f"corpora/amr/{name}/dev.amr.gz"] = contents["amr.gz"]
    contents["corpora/webnlg/v3.0-en/dev.tar.gz"] = gzip.compress(contents["kg"])  # a name is never trusted
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    t5 = make_backbone(folder / "t5", decoder_layers=2)  # transformers cannot generate with unequal stacks
    AutoTokenizer.from_pretrained(t5, pad_token="<pad>").save_pretrained(t5)  # plain_t5.py pads with it
    return folder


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


# Each script's arguments at toy size, among the files of `toy`.
TOY_RUNS = {
    "backends": "8",
    "deep_inputs": "sr.gz",
    "edited_trees": "{trees} sr sr",
    "evaluate_memory": "kg --items 40",
    "false_alarms": "corpora",
    "fuzz": "0.1",
    "gpu": "--toy",
    "grouping": "50",
    "inflection": "{trees} sr",
    "kills": "2",
    "libraries": "amr sr",
    "load": "{sequences} amr --graphs 8 --mixed 20 --no-verify",
    "plain_t5": "amr.gz amr.gz plain/out.txt --model t5 --epochs 1",
    "realize_speed": "{trees} sr",
    "scale": "corpora --parts corpus --sentences 40",
    "storage": "2",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TOY_RUNS)
def test_a_benchmark_runs_at_toy_size(name, toy, request):
    models = {"{trees}": "tree_model", "{sequences}": "model"}
    words = [
        request.getfixturevalue(models[word]) if word in models else word for word in TOY_RUNS[name].split()
    ]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", f"benchmarks.{name}", *words]
    result = subprocess.run(command, cwd=toy, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert (toy / "plain" / "out.txt").read_text() if name == "plain_t5" else result.stdout
