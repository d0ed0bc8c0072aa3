"""Fetching a pretrained model, by its hub name or from a folder."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from safetensors import SafetensorError

from graph2text.core.errors import UserError, missing_extra
from graph2text.core.hub import PINNED, diagnose, download, hub_client

logger = logging.getLogger(__name__)

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
# A configuration could otherwise choose code to run: its own classes, or a kernel from the hub.
NO_CODE = {"trust_remote_code": False, "attn_implementation": "eager"}


@contextmanager
def loading(name: str, purpose: str) -> Iterator[Any]:
    """Give the transformers module, and turn its failures into one message."""
    try:
        import transformers
    except ImportError:
        raise missing_extra(purpose, "pretrained") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, UnpicklingError, SafetensorError) as error:
        cause, _ = diagnose(error) or (str(error).strip().split("\n")[0], False)
        raise UserError(f"`{name}` cannot be loaded for {purpose}: {cause}") from None


def is_installed(name: str, purpose: str) -> bool:
    """Whether it is in the hub's cache on this machine, with no folder of the same name to take its place."""
    with loading(name, purpose):
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):  # raised if the name is not a hub name
            return isinstance(try_to_load_from_cache(name, "config.json"), str) and not Path(name).exists()
    return False


def find_file(name: str, revision: str, file: str, purpose: str) -> Path | None:
    """Return one of a model's files, or None if it has no such file. The hub is asked only the first time.

    An empty `revision` is the one that we pin, or else the main branch.
    """
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    if not HUB_NAME.fullmatch(name):
        raise UserError(f"`{name}` cannot be loaded for {purpose}: it is neither a folder nor a hub name")
    client, commit = hub_client(purpose), revision or PINNED.get(name)

    def fetch() -> Path | None:
        if cached := client.try_to_load_from_cache(name, file, revision=commit):
            # Other values mean that it is not cached.
            return Path(cached) if isinstance(cached, str) else None
        logger.info("Downloading %s of %s. Later uses need no network.", file, name)
        try:
            return Path(client.hf_hub_download(name, file, revision=commit))
        except client.errors.LocalEntryNotFoundError:
            raise
        except client.errors.EntryNotFoundError:
            return None

    return download(name, fetch)


def commit_of(name: str, revision: str, purpose: str) -> str:
    """Return the commit whose files `find_file` gives. A folder has none."""
    config = None if Path(name).is_dir() else find_file(name, revision, "config.json", purpose)
    return config.parent.name if config else ""  # the hub's cache has a folder for each commit
