"""From the files that a source publishes to the files of a corpus's folder, both by name and unzipped."""

import json
import re
from collections.abc import Callable

Files = dict[str, bytes]
SPLITS = ("train", "dev", "test")


def little_prince(files: Files) -> Files:
    """Release 3.0 is one file. This is the official split of release 1.6."""

    def split_of(name: str) -> str:
        number = int(name.removeprefix("lpp_1943."))
        return "dev" if number <= 145 else "test" if number <= 288 else "train"

    return _deal(files["all"], split_of)


def massive(files: Files) -> Files:
    records = map(json.loads, files["partitions"].splitlines())
    return _deal(files["all"], {record["id"]: record["partition"] for record in records}.__getitem__)


SPLITTERS = {"little_prince": little_prince, "massive": massive}


def _deal(amr: bytes, split_of: Callable[[str], str]) -> Files:
    """Put each entry into the split that its id belongs to. Drop the file's header."""
    entries: dict[str, list[bytes]] = {split: [] for split in SPLITS}
    for entry in re.split(rb"(?m)^(?=# ::id )", amr)[1:]:
        entries[split_of(entry.split()[2].decode())].append(entry.rstrip() + b"\n\n")
    return {f"{split}.amr": b"".join(found) for split, found in entries.items()}
