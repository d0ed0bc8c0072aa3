"""The corpora of catalogue.toml. Each address names a commit, so that its bytes never change."""

from importlib.resources import files
from typing import NamedTuple

import tomli

from graph2text.datasets.splits import SPLITS, SPLITTERS, Files

HOST = "https://raw.githubusercontent.com"


class Download(NamedTuple):
    path: str  # inside its corpus's `origin`
    size: int
    sha256: str


class Corpus(NamedTuple):
    title: str
    licence: str
    credit: str
    origin: str  # owner/repository/commit, and any folder
    sources: dict[str, Download]
    split_by: str = ""  # the function of splits.py that cuts it into splits, if it is published whole
    parser: str = ""  # the spaCy model that makes trees of its English text

    @property
    def files(self) -> list[str]:
        """What `assemble` gives. Each is stored with `.gz` after its name."""
        return [f"{split}.amr" for split in SPLITS] if self.split_by else list(self.sources)

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources.values())

    def assemble(self, sources: Files) -> Files:
        return SPLITTERS[self.split_by](sources) if self.split_by else sources

    def address(self, source: Download) -> str:
        return f"{HOST}/{self.origin}/{source.path}"


_LISTED = tomli.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
CORPORA = {
    name: Corpus(**entry | {"sources": {part: Download(*row) for part, row in entry["sources"].items()}})
    for name, entry in _LISTED.items()
}
