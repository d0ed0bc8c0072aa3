"""Turn graphs into text. The `g2t` command is the public interface; the modules are internal."""

__version__ = "0.1.0"
