"""Opening a checker's folder, of any version."""

from pathlib import Path

from graph2text.checking.checker.model import FORMAT_VERSION, MANIFEST, Checker
from graph2text.checking.passages import Judge
from graph2text.core.storage import read_manifest


def load_judge(folder: Path, device: str) -> Judge:
    if read_manifest(folder / MANIFEST, FORMAT_VERSION, "a checker")["format_version"] == 1:
        from graph2text.checking.checker.v1.model import FirstChecker

        return FirstChecker(folder, device).judge
    return Checker.load(folder).for_inference(device).judge
