"""Turn graphs into text. The `g2t` command is the public interface; the modules are internal."""

import os

# torch then asks Linux for huge pages, which spares a search most of its page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

__version__ = "0.1.0"
