"""From what a user calls a model to its folder: a path, a ready model's name, or hf://OWNER/NAME."""

import os
import re
import shlex
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from graph2text.core.errors import UserError, suggest
from graph2text.core.hub import download, hub_client

PACKAGE = "graph2text_models"
ON_HUB = re.compile(r"hf://?([^/]+)/([^/]+)/?")  # a Path keeps only one of the two slashes
HUB_FILES = ["*.json", "subwords.model", "weights.safetensors"]


class ReadyModel(NamedTuple):
    task: str
    backbone: str
    megabytes: int  # without the backbone
    licence: str


READY = {
    "en-kg": ReadyModel("kg", "google/flan-t5-base", 23, "CC BY-NC-SA 4.0"),
    "en-amr": ReadyModel("amr", "google/flan-t5-base", 23, "Non-commercial research"),
    "en-ud": ReadyModel("sr", "", 13, "CC BY-SA 4.0"),
    "en-check": ReadyModel("check", "cross-encoder/nli-deberta-v3-xsmall", 5, "CC BY-SA 4.0"),
}


def locate(model: str | os.PathLike[str]) -> Path:
    """Return the model's folder, without checking its contents. A local folder wins over a name."""
    name = os.fspath(model)
    if Path(name).exists():
        return Path(name)
    if repository := ON_HUB.fullmatch(name):
        return _download(*repository.groups())
    if name in READY:
        if folder := installed(name):
            return folder
        command = shlex.join([sys.executable, "-m", "pip", "install", "./data/models"])
        raise UserError(
            f"the ready model `{name}` is not installed; in a clone of graph2text, run: {command}"
        )
    if re.fullmatch(r"[a-z]{2}[-_][a-z]+", name):
        raise UserError(f"there is no such folder or ready model; {suggest(name, READY)}", name)
    return Path(name)


def rounds_by_default(model: str | os.PathLike[str]) -> bool:
    """Whether it is a ready model with a backbone. Those decode in int8 unless the user says otherwise."""
    name = os.fspath(model)
    return name in READY and bool(READY[name].backbone) and not Path(name).exists()


def installed(name: str) -> Path | None:
    """A ready model's folder."""
    package = find_spec(PACKAGE)
    places = package.submodule_search_locations if package else None
    return next((Path(place, name) for place in places or () if Path(place, name).is_dir()), None)


def _download(owner: str, name: str) -> Path:
    """Download a model into a folder without links. Offline, an earlier copy is used."""
    repository, client = f"{owner}/{name}", hub_client("a model from the hub")
    folder = client.cached_assets_path("graph2text", owner, name)
    fetch = partial(client.snapshot_download, repository, local_dir=folder, allow_patterns=HUB_FILES)
    return Path(download(repository, fetch))
