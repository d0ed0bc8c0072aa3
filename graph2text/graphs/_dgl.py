"""The one place that imports DGL.

DGL 2.1 imports its `graphbolt` subpackage, which we never use and which loads only on the torch
versions that it has a library for. On any other, an empty module takes its place.
Its datasets, which bring pandas and much of SciPy with them, are imported when someone asks for one.
"""

import sys
import warnings
from importlib.metadata import distribution
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from graph2text.core.environment import temporary_variables

FOLDER = Path(str(distribution("dgl").locate_file("dgl")))


def _deferred_datasets() -> ModuleType:
    """`dgl.data`, with its `__init__` not yet run. Unlike with `LazyLoader`, its modules can be imported."""
    spec = spec_from_file_location("dgl.data", FOLDER / "data" / "__init__.py")
    assert spec
    package = module_from_spec(spec)

    def run_and_get(name: str) -> Any:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        assert spec.loader
        del package.__getattr__
        spec.loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = run_and_get
    return package


if not any(FOLDER.glob(f"graphbolt/*graphbolt_pytorch_{torch.__version__.split('+')[0]}.*")):
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))
sys.modules.setdefault("dgl.data", _deferred_datasets())

# Without the variable, DGL prints a notice and writes to the home folder.
with temporary_variables(DGLBACKEND="pytorch"), warnings.catch_warnings():
    warnings.simplefilter("ignore", SyntaxWarning)  # Python 3.12 finds bad escapes in DGL's docstrings
    import dgl

dgl.data = sys.modules["dgl.data"]

__all__ = ["dgl"]
