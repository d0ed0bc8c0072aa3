"""Downloading from the Hugging Face hub: the revisions that we pin, retries, and what each failure means."""

import errno
import logging
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TypeVar

from graph2text.core.errors import DISK_FULL, UserError, missing_extra

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The commits that a new corpus gets, and that a folder which names none was trained on.
PINNED = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
}
PAUSES = 2, 10  # seconds before each further attempt
UNWRITABLE = *DISK_FULL, errno.EACCES, errno.EROFS, errno.ENOTDIR
CAUSES = {
    401: "the hub has no such model, or it is private and HF_TOKEN is missing or wrong (status 401)",
    403: "the hub, or a proxy, refuses access (status 403); accept the model's terms, and check HF_TOKEN",
    404: "the hub has no such model or revision (status 404)",
    429: "the hub limits how often you may ask (status 429); wait some minutes, or set HF_TOKEN",
}


def hub_client(purpose: str) -> ModuleType:
    try:
        import huggingface_hub
    except ImportError:
        raise missing_extra(purpose, "pretrained") from None
    return huggingface_hub


def download(name: str, call: Callable[[], T]) -> T:
    """Return what `call` downloads. It is tried again if the hub is busy or the connection breaks."""
    pauses = iter(PAUSES)
    while True:
        try:
            return call()
        except Exception as error:  # each of the hub's transports raises its own classes
            cause, may_pass = diagnose(error) or ("the download broke off; check the connection", True)
            if not may_pass or (pause := next(pauses, None)) is None:
                raise UserError(f"`{name}` cannot be downloaded: {cause}") from error
        logger.info("Trying again in %s s, as %s.", pause, cause.partition(";")[0])
        time.sleep(pause)


def diagnose(error: BaseException) -> tuple[str, bool] | None:
    """Return why a download failed and whether that may pass, or None if the error does not say."""
    from huggingface_hub import constants, errors

    chain = list(_causes(error))
    for each in chain:
        status = getattr(getattr(each, "response", None), "status_code", 0)
        if status >= 400:
            failing = f"the hub is failing (status {status}); try again later"
            return CAUSES.get(status, failing), status in (408, 429) or status >= 500
    if any(isinstance(each, errors.LocalEntryNotFoundError) for each in chain):
        why = (
            "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else f"{constants.ENDPOINT} cannot be reached"
        )
        advice = "connect once, or copy it into the folder that HF_HOME names"
        return f"it is not on this machine, and {why}; {advice}", False
    if isinstance(error, OSError) and error.errno in UNWRITABLE:
        place = error.filename or constants.HF_HUB_CACHE
        return f"{place} cannot be used: {error.strerror}; mend that, or set HF_HOME to another folder", False
    if isinstance(error, errors.HFValidationError):
        return "it is neither a folder nor a hub name", False
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
