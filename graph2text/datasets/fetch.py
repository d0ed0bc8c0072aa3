"""Downloading a corpus and laying it out. A file that is there already is never touched."""

import gzip
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch
import requests

from graph2text import formats
from graph2text.core import storage, trust
from graph2text.core.errors import UserError
from graph2text.datasets.catalogue import Corpus, Download
from graph2text.datasets.splits import SPLITS
from graph2text.formats.trees import conllu
from graph2text.formats.trees.parser import parse

logger = logging.getLogger(__name__)

DOWNLOADS = f"{storage.SCRATCH_PREFIX}downloads"
RETRIES = 3  # after one, two and three seconds


@dataclass
class Meter:
    """A progress bar as pooch wants it. It counts whole chunks, and at the end the whole file again."""

    advance: Callable[[int], None]
    left: int

    def update(self, count: int) -> None:
        count = min(count, self.left)
        self.left -= count
        self.advance(count)

    def reset(self) -> None: ...

    def close(self) -> None: ...


def missing(corpus: Corpus, folder: Path) -> list[str]:
    present = storage.contents(folder)
    return [name for name in corpus.files if f"{name}.gz" not in present]


def download(corpus: Corpus, folder: Path, advance: Callable[[int], None]) -> None:
    """No file of the corpus is written until every source has passed its checksum. `advance` counts bytes.

    Sources that came whole wait in a hidden folder, so that another try need not fetch them again.
    """
    waiting = folder / DOWNLOADS
    sources = {
        name: _download(corpus.address(source), source, waiting, advance)
        for name, source in corpus.sources.items()
    }
    files = corpus.assemble(sources)
    for name in missing(corpus, folder):
        _store(folder / f"{name}.gz", files[name])
    shutil.rmtree(waiting, ignore_errors=True)


def _download(address: str, source: Download, waiting: Path, advance: Callable[[int], None]) -> bytes:
    pooch.get_logger().setLevel(logging.WARNING)
    meter, name = Meter(advance, source.size), source.sha256
    cache = pooch.Pooch(waiting, "", {name: f"sha256:{name}"}, {name: address}, retry_if_failed=RETRIES)
    try:
        path = cache.fetch(name, downloader=pooch.HTTPDownloader(progressbar=meter, chunk_size=2**16))
    except requests.RequestException as error:
        if error.response is None:
            cause = "the connection failed or broke off; check the network and any HTTPS_PROXY, and try again"
        else:
            answer = f"{error.response.status_code} {error.response.reason}"
            cause = f"the server answered {answer}; try again later, or see recipes/README.md for other ways"
        raise UserError(cause, address) from None
    except ValueError:
        cause = "what came does not match its checksum, and was deleted; did a proxy or a login page answer?"
        raise UserError(cause, address) from None
    meter.update(source.size)  # also counts a file that was downloaded before
    content = Path(path).read_bytes()
    return gzip.decompress(content) if source.path.endswith(".gz") else content


def add_trees(corpus: Corpus, folder: Path) -> None:
    """Parse a corpus that is published as text, since the translation recipes read trees."""
    if not corpus.parser:
        return
    for split in SPLITS:
        text, trees = folder / f"{split}.en.gz", folder / f"{split}.en.conllu.gz"
        if trees.exists():
            continue
        sentences = list(formats.read_items([str(text)], "text"))
        logger.info("Parsing the %s sentences of %s.", f"{len(sentences):,}", text)
        trust.grant(corpus.parser)
        try:
            parsed = parse(sentences, corpus.parser)
        except UserError as error:
            cause = "its texts are here, but the recipes also need their trees. Fetch it again after this:"
            raise UserError(f"{cause}\n{error}", folder) from None
        _store(trees, "".join(conllu.dumps(example) + "\n" for example in parsed if example).encode())


def _store(path: Path, content: bytes) -> None:
    storage.write_bytes(path, gzip.compress(content, compresslevel=6, mtime=0))
