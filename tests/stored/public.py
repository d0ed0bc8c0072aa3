"""List what is public: Python names and arguments, commands and flags, settings, and the keys of JSON.

Usage: python tests/stored/public.py

That adds what is new to public.txt, and never removes a line. Run it before each release.
"""

import inspect
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Literal, get_args, get_origin

import click
from click.testing import CliRunner

import graph2text
from graph2text.cli import main
from graph2text.core.plugins import ATTENTION
from graph2text.kinds.registry import KINDS
from graph2text.settings import Preprocessing

HERE = Path(__file__).resolve().parent
PINNED = HERE / "public.txt"
# Commands that print JSON, each after the kind of stored folder in which it runs.
PRINTING = [
    "sequence decode model graphs --json --n-best 2",
    "sequence score model graphs --json",
    "sequence inspect graphs --json",
    "sequence inspect graphs --json --item 2 --model model",
    "sequence evaluate graphs --input graphs --json --confidence --compare graphs",
    "sequence evaluate graphs --ref graphs --json --rerun graphs",
    "tree decode model graphs --json",
    "tree inspect graphs --json",
    "tree evaluate graphs --input graphs --json --protocol sr19",
]


def arguments(name, function):
    """A new argument must have a default, and must not move the others."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = [p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    yield f"{name}({', '.join(needed)})"
    for i, p in enumerate(parameters, 1):
        place = f" as argument {i}" if p.kind is p.POSITIONAL_OR_KEYWORD else ""
        yield f"{name} takes {'any keyword' if p.kind is p.VAR_KEYWORD else p.name}{place}"


def python():
    for name in graph2text.__all__:
        thing, name = getattr(graph2text, name), f"graph2text.{name}"
        yield name
        if thing is not graph2text.Model:  # only `load` and `train` make one
            yield from arguments(name, thing)
    for name, method in (*vars(graph2text.Model).items(), ("forward", graph2text.HetGTEncoder.forward)):
        if not name.startswith("_"):
            yield from arguments(f"graph2text.{method.__qualname__}", method)


def commands():
    for name, command in main.commands.items():
        needed = [
            p.opts[0] if isinstance(p, click.Option) else "ARGUMENT" for p in command.params if p.required
        ]
        yield " ".join(["g2t", name, *needed])
        for option in (p for p in command.params if isinstance(p, click.Option)):
            for flag in option.opts + option.secondary_opts:
                yield f"g2t {name} takes {flag}" + ("" if option.is_flag else " VALUE")
                yield from (f"g2t {name} takes {flag} {c}" for c in getattr(option.type, "choices", ()))


def settings():
    yield from (f"setting {kind} attention={name}" for kind in KINDS for name in ATTENTION)
    for name, kind in (
        {"preprocessing": Preprocessing} | {k.name: k.settings for k in KINDS.values()}
    ).items():
        yield from (f"preset {name} {preset}" for preset in (KINDS[name].presets if name in KINDS else ()))
        for key, field in kind.model_fields.items():
            yield f"setting {name} {key}"
            if get_origin(field.annotation) is Literal:
                yield from (f"setting {name} {key}={value}" for value in get_args(field.annotation))


def keys(value, path="", inner=None):
    """N stands for a key that is a number, and `inner` for any outermost key that has others within it."""
    if isinstance(value, list):
        for each in value:
            yield from keys(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            key = "N" if key.isdigit() else key
            yield f"{path}.{key}"
            yield from keys(each, f"{path}.{inner or key}")


def printed():
    for kind, *words in map(str.split, PRINTING):
        for folder in ("data", "model"):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.unpack_archive(HERE / "v1" / f"{kind}.txz")
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        name, inner = words[0] + " --item" * ("--item" in words), "METRIC" * ("evaluate" in words)
        for line in result.stdout.splitlines():
            yield from (f"json {name} {key}" for key in keys(json.loads(line), inner=inner))
    graph2text.train("data", "new", preset="tiny", steps=1, device="cpu")
    yield from (f"json log.jsonl {key}" for key in keys(json.loads(Path("new/log.jsonl").read_bytes())))


def public():
    """It writes in the working folder."""
    return {*python(), *commands(), *printed(), *settings()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        lines = public() | set(PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else ())
        os.chdir(HERE)
    PINNED.write_text("".join(line + "\n" for line in sorted(lines)), encoding="utf-8")
