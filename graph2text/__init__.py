"""Turn graphs into text. The names here and the `g2t` command are public; the modules are internal.

docs/python.md shows their use. Each name is imported when it is first used, so that torch is only if needed.
"""

__version__ = "0.3.0"
__all__ = [
    "Edge",
    "Example",
    "Graph",
    "HetGTEncoder",
    "Model",
    "Node",
    "UserError",
    "check",
    "convert",
    "evaluate",
    "heterograph",
    "inspect",
    "load",
    "preprocess",
    "read",
    "register_attention",
    "register_reader",
    "register_subgraph",
    "sweep",
    "templates",
    "train",
]

TYPE_CHECKING = False  # type checkers know this name, and importing `typing` would cost more than all else
if TYPE_CHECKING:
    from graph2text.api.checking import check
    from graph2text.api.data import preprocess, read
    from graph2text.api.encoder import HetGTEncoder, heterograph
    from graph2text.api.evaluation import evaluate
    from graph2text.api.inspection import convert, inspect
    from graph2text.api.model import Model, load
    from graph2text.api.sweep import sweep
    from graph2text.api.templates import templates
    from graph2text.api.training import train
    from graph2text.core.errors import UserError
    from graph2text.core.example import Edge, Example, Graph, Node
    from graph2text.core.plugins import register_attention, register_subgraph
    from graph2text.formats.plugins import register_reader
else:
    _HOMES = {
        "api.checking": ("check",),
        "api.data": ("preprocess", "read"),
        "api.encoder": ("HetGTEncoder", "heterograph"),
        "api.evaluation": ("evaluate",),
        "api.inspection": ("convert", "inspect"),
        "api.model": ("Model", "load"),
        "api.sweep": ("sweep",),
        "api.templates": ("templates",),
        "api.training": ("train",),
        "core.errors": ("UserError",),
        "core.example": ("Edge", "Example", "Graph", "Node"),
        "core.plugins": ("register_attention", "register_subgraph"),
        "formats.plugins": ("register_reader",),
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        from graph2text.core.environment import temporary_variables

        for home, names in _HOMES.items():
            if name in names:
                with temporary_variables():  # some libraries set their own as they are imported
                    globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
