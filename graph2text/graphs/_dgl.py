"""The one place that imports DGL.

DGL 2.1 imports its `graphbolt` subpackage, which we never use and which loads only on the torch
versions that it has a library for. On any other, an empty module takes its place.
"""

import sys
import warnings
from importlib.metadata import distribution
from pathlib import Path
from types import ModuleType

import torch

from graph2text.core.environment import temporary_variables

_graphbolt = Path(str(distribution("dgl").locate_file("dgl/graphbolt")))
if not any(_graphbolt.glob(f"*graphbolt_pytorch_{torch.__version__.split('+')[0]}.*")):
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

# Without the variable, DGL prints a notice and writes to the home folder.
with temporary_variables(DGLBACKEND="pytorch"), warnings.catch_warnings():
    warnings.simplefilter("ignore", SyntaxWarning)  # Python 3.12 finds bad escapes in DGL's docstrings
    import dgl

__all__ = ["dgl"]
