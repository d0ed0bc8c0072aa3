"""The layers of the package, as docs/extending.md describes them."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import tomli

from graph2text.kinds.registry import KINDS

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "graph2text"
ORDER = re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` \|", (ROOT / "docs" / "extending.md").read_text("utf-8"))
MODULES = {path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
LAYERED = {path: tree for path, tree in MODULES.items() if not path.parts[0].startswith("__")}
# Repair steers the search piece by piece, and the checker is itself a small T5.
MAY_USE_KINDS = {"kinds", "checking", "repair"}


def layer_of(path):
    return path.parts[0].removesuffix(".py")


def imported_layers(tree):
    """Each layer with the name taken from it, for imports inside functions too."""
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "write imports in full"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        for package, layer, part, *_ in (f"{name}.".split(".") for name in names if "." in name):
            if package == "graph2text" and layer != "__version__":
                yield layer, part


def test_the_manual_lists_every_layer():
    assert set(ORDER) == {layer_of(path) for path in LAYERED}


def test_imports_point_up_the_list():
    wrong = [
        f"{path} imports {layer}"
        for path, tree in LAYERED.items()
        for layer, _ in imported_layers(tree)
        if ORDER.index(layer) > ORDER.index(layer_of(path))
    ]
    assert not wrong


def test_other_layers_reach_a_kind_only_through_the_interface():
    wrong = [
        f"{path} imports {part}"
        for path, tree in LAYERED.items()
        for layer, part in imported_layers(tree)
        if layer == "kinds" and part in KINDS and layer_of(path) not in MAY_USE_KINDS
    ]
    assert not wrong


def test_nothing_else_asks_which_kind_it_holds():
    kinds = "|".join(KINDS)
    asks = re.compile(
        rf"""(mode|kind\.name) (==|!=|in) \(?"({kinds})"|isinstance\(.*(Settings|Codec|Realizer|T5)\b"""
    )
    outside = (path for path in LAYERED if layer_of(path) != "kinds")
    assert not [path for path in outside if asks.search((PACKAGE / path).read_text("utf-8"))]


def test_reading_preparing_and_scoring_need_no_torch():
    modules = [f"graph2text.{name}" for name in ("cli", "api.data", "api.evaluation", "prepared.preprocess")]
    script = f"import sys, {', '.join(modules)}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def type_names(tree):
    """A module's classes, and its aliases, which are named as classes are."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            yield from re.findall(r"^[A-Z]\w*[a-z]\w*$", target.id)


def test_no_type_name_is_used_twice():
    homes = defaultdict(list)
    for path, tree in MODULES.items():
        for name in type_names(tree):
            homes[name].append(str(path))
    assert not {name: paths for name, paths in homes.items() if len(paths) > 1}


def test_every_data_file_is_packaged():
    patterns = tomli.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]
    packaged = {path for pattern in patterns["graph2text"] for path in PACKAGE.glob(pattern)}
    files = (path for path in PACKAGE.rglob("[!.]*.*") if "__pycache__" not in path.parts)
    assert not {path for path in files if path.suffix != ".py"} - packaged


def test_dgls_datasets_are_imported_only_for_a_program_that_uses_them():
    script = (
        "import sys; from graph2text.graphs._dgl import dgl; assert 'pandas' not in sys.modules\n"
        "from dgl.data import KarateClubDataset; assert KarateClubDataset is dgl.data.KarateClubDataset"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
