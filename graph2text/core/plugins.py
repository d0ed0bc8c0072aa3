"""Parts that are found by name: subgraphs, attention functions and readers, ours and the user's alike.

A part is registered when the module that defines it runs. That module is a file that the user has named,
or an installed package's entry point of the part's name. A model's folder never supplies one.
"""

import ast
import hashlib
import inspect
import os
import re
import runpy
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from graph2text.core.errors import UserError

VARIABLE = "G2T_PLUGINS"  # files, separated as in PATH
NAME = re.compile(r"\w[\w-]*")
FILE_MODULE = "graph2text_plugin"  # no module can be imported by this name, so pickles hold the code itself

_loaded: set[Path] = set()

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Plugin:
    """What a model's folder says of a part that it needs."""

    kind: str
    name: str
    origin: str  # the name of its file or package
    checksum: str  # of its definition; empty if that has no source, as in an interactive session

    def require(self, path: Path) -> None:
        if self.name not in REGISTRIES[self.kind]:
            cause = f"this model needs the {self.kind} `{self.name}`, a plug-in from {self.origin}"
            remedy = f"install its package, import its file in Python, or name that file in {VARIABLE}"
            raise UserError(f"{cause}, and a model brings no code; {remedy} or with `--plugin`", path)

    @property
    def is_edited(self) -> bool:
        """Whether the part that is now registered by this name has another definition."""
        now = REGISTRIES[self.kind].plugins.get(self.name, self)
        return bool(now.checksum and self.checksum) and now.checksum != self.checksum


class Registry(Mapping[str, T]):
    """Looking up a name loads what may define it. Iterating gives only the names registered so far."""

    def __init__(self, kind: str, group: str) -> None:
        self.kind, self.group = kind, group  # `group` names its entry points
        self.parts: dict[str, T] = {}
        self.plugins: dict[str, Plugin] = {}  # for those parts that are not built in

    def register(self, name: str, part: T, definition: Any = None) -> None:
        """`definition` is the part's function or class. Only its own file or package may register it anew."""
        origin, before = _origin(definition), self.plugins.get(name)
        earlier = before.origin if before else ""
        if name in self.parts and Path(origin).stem != Path(earlier).stem:  # a file may be imported too
            owners = " and ".join(each or "graph2text" for each in (earlier, origin))
            raise UserError(f"{owners} both have a {self.kind} `{name}`; rename one")
        self.parts[name] = part
        if origin:
            self.plugins[name] = Plugin(self.kind, name, origin, _checksum(definition))

    def decorator(self, name: str, as_part: Callable[[Any], T]) -> Callable[[F], F]:
        """It registers what `as_part` makes of a function or class, and leaves that as it is."""
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise UserError(f"a {self.kind} needs a name of letters, digits, `_` and `-`, not {name!r}")

        def decorate(definition: F) -> F:
            self.register(name, as_part(definition), definition)
            return definition

        return decorate

    def __getitem__(self, name: str) -> T:
        if name not in self.parts:
            self._discover(name)
        return self.parts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def _discover(self, name: str) -> None:
        _load_listed_files()
        for entry in _installed(self.group).select(name=name) if name not in self.parts else ():
            with _reporting(f"the installed plug-in {entry.value}"):
                entry.load()
                if name not in self.parts:
                    raise UserError(
                        f"its entry point promises the {self.kind} `{name}`, but it registers none"
                    )

    def plugin_names(self) -> list[str]:
        """Of those that are registered, or installed and perhaps not yet loaded."""
        _load_listed_files()
        return sorted({*self.plugins, *_installed(self.group).names})

    def is_plugin(self, name: str) -> bool:
        return name in self and name in self.plugins


class Derivation(NamedTuple):
    """How a subgraph's edges are found."""

    function: Callable[[Any], Any]
    batched: bool


SUBGRAPHS = Registry[Derivation]("subgraph", "graph2text.subgraphs")
ATTENTION = Registry[Callable[[Any], Any]]("attention function", "graph2text.attention")
READERS = Registry[Any]("reader", "graph2text.readers")
REGISTRIES: dict[str, Registry[Any]] = {each.kind: each for each in (SUBGRAPHS, ATTENTION, READERS)}


def register_subgraph(name: str, *, batched: bool = False) -> Callable[[F], F]:
    """Decorate a function that derives a subgraph, for the setting `subgraphs`.

    It is given one graph as the encoder reads it, with `labels` for its nodes and `edges` as (source, target)
    pairs by type. It gives such pairs, and each target attends to their sources and to itself.
    If `batched`, it is given a batch's DGL heterograph, and gives a tensor of sources and one of targets.
    """
    return SUBGRAPHS.decorator(name, lambda function: Derivation(function, batched))


def register_attention(name: str) -> Callable[[F], F]:
    """Decorate a torch module that attends over a subgraph, for the setting `attention`.

    It is made of the model's settings. Its `forward(x, values, subgraph)` takes the nodes' states
    (nodes, width) and values (nodes, heads, head), and gives a tensor like the values.
    """
    return ATTENTION.decorator(name, lambda module: module)


def load_file(path: str | os.PathLike[str]) -> None:
    """Run a file of plug-ins, once."""
    file = Path(path).resolve()
    if not file.is_file():
        raise UserError("there is no such file of plug-ins", os.fspath(path))
    if file not in _loaded:
        _loaded.add(file)  # marked first, so that its own look-ups do not load it again
        with _reporting(os.fspath(path), file):
            runpy.run_path(str(file), run_name=FILE_MODULE)


def snapshot() -> list[tuple[Plugin, Any]]:
    """The user's parts, for `restore` in another process."""
    return [(p, each.parts[name]) for each in REGISTRIES.values() for name, p in each.plugins.items()]


def restore(parts: list[tuple[Plugin, Any]]) -> None:
    for plugin, part in parts:
        registry = REGISTRIES[plugin.kind]
        registry.parts[plugin.name], registry.plugins[plugin.name] = part, plugin


def _load_listed_files() -> None:
    for path in filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)):
        load_file(path)


@cache
def _installed(group: str) -> EntryPoints:
    return entry_points(group=group)


@contextmanager
def _reporting(place: str, file: Path | None = None) -> Iterator[None]:
    """Turn a plug-in's failure to load into one message, with its line if it is in `file`."""
    try:
        yield
    except Exception as error:
        _loaded.discard(file)
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(cause, place, line) from error


def _origin(definition: Any) -> str:
    """Empty for one of ours."""
    package = getattr(definition, "__module__", "graph2text").partition(".")[0]
    if package in (FILE_MODULE, "__main__"):
        return Path(getattr(sys.modules.get(package), "__file__", "an interactive session")).name
    return "" if package == "graph2text" else package


def _checksum(definition: Any) -> str:
    """Comments and layout do not count."""
    try:
        source = ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(definition))))
    except (OSError, TypeError, SyntaxError):
        return ""
    return hashlib.sha256(source.encode()).hexdigest()[:16]
