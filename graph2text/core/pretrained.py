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
        cause = str(error).strip().split("\n")[0]
        raise UserError(f"`{name}` cannot be loaded for {purpose}: {cause}") from None


def is_installed(name: str, purpose: str) -> bool:
    """Whether it is in the hub's cache on this machine, with no folder of the same name to take its place."""
    with loading(name, purpose):
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):  # it is no hub name
            return isinstance(try_to_load_from_cache(name, "config.json"), str) and not Path(name).exists()
    return False


@contextmanager
def hub(name: str, purpose: str) -> Iterator[Any]:
    """Give the huggingface_hub module, and turn its failures into one message."""
    try:
        import huggingface_hub
        from huggingface_hub import errors
    except ImportError:
        raise missing_extra(purpose, "pretrained") from None
    try:
        yield huggingface_hub
    except errors.LocalEntryNotFoundError:
        cause = f"`{name}` is not on this machine, and huggingface.co cannot be reached"
        raise UserError(f"{cause}; connect once, or copy it into the folder that HF_HOME names") from None
    except (OSError, ValueError) as error:
        cause = str(error).strip().split("\n")[0]
        raise UserError(f"`{name}` cannot be loaded for {purpose}: {cause}") from None


def find_file(name: str, file: str, purpose: str) -> Path | None:
    """One of a model's files, if it has that one. The hub is asked only the first time."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    if not HUB_NAME.fullmatch(name):
        raise UserError(f"`{name}` cannot be loaded for {purpose}: it is neither a folder nor a hub name")
    with hub(name, purpose) as client:
        if cached := client.try_to_load_from_cache(name, file):
            return Path(cached) if isinstance(cached, str) else None  # or it is known not to exist
        logger.info("Downloading %s of %s. Later uses need no network.", file, name)
        try:
            return Path(client.hf_hub_download(name, file))
        except client.errors.LocalEntryNotFoundError:
            raise
        except client.errors.EntryNotFoundError:
            return None
