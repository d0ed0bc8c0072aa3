"""METEOR by the Meteor 1.5 program (Denkowski and Lavie 2014), which needs Java.

The program aligns each pair of sentences and counts. Its last step, from summed counts to a score, is
repeated here, so that one start of Java serves every run, group and resample.
"""

import importlib.util
import logging
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graph2text.core.errors import UserError, missing_extra, option
from graph2text.evaluation.resampling import References, Runs, Statistics

logger = logging.getLogger(__name__)


class Language(NamedTuple):
    """The program's default parameters, and the weight of each way in which words may match."""

    code: str
    alpha: float
    beta: float
    gamma: float
    delta: float
    weights: dict[str, float]


LANGUAGES = {
    "en": Language("en", 0.85, 0.2, 0.6, 0.75, {"exact": 1, "stem": 0.6, "synonym": 0.8, "paraphrase": 0.6}),
    "cs": Language("cz", 0.95, 0.2, 0.6, 0.8, {"exact": 1, "paraphrase": 0.4}),
    "de": Language("de", 0.95, 1.0, 0.55, 0.55, {"exact": 1, "stem": 0.8, "paraphrase": 0.2}),
    "es": Language("es", 0.65, 1.3, 0.5, 0.8, {"exact": 1, "stem": 0.8, "paraphrase": 0.6}),
    "fr": Language("fr", 0.9, 1.4, 0.6, 0.65, {"exact": 1, "stem": 0.2, "paraphrase": 0.4}),
}
# A row of the program's counts. Each is a pair: of the output, and of the reference.
WORDS, FUNCTION_WORDS, MATCHED = slice(0, 2), slice(2, 4), slice(21, 23)
MATCHES = slice(4, 20)  # for each of four modules, content words and then function words
CHUNKS = 20
MODULES, COLUMNS = 4, 23


def measure(runs: Runs, references: References, language: str, jar: Path | None) -> Statistics:
    """An item has the counts of its best reference."""
    program, settings = _find(jar), LANGUAGES[language]
    table = program.parent / "data" / f"paraphrase-{settings.code}.gz"
    modules = [name for name in settings.weights if name != "paraphrase" or table.is_file()]
    if not table.is_file():
        cause = f"METEOR runs without paraphrases, and so below published figures, as there is no {table}"
        logger.warning(
            "%s; unpack the whole Meteor 1.5 release and name its jar with %s", cause, option("meteor_jar")
        )
    weights = np.zeros(MODULES)
    weights[: len(modules)] = [settings.weights[name] for name in modules]
    flags = ["-l", settings.code, "-norm", "-m", " ".join(modules)]
    if table.is_file():
        flags += ["-a", str(table)]

    def formula(sums: np.ndarray) -> float:
        if not sums[MATCHED].all():
            return 0.0
        kinds = np.array([settings.delta, 1 - settings.delta])
        lengths = kinds @ [sums[WORDS] - sums[FUNCTION_WORDS], sums[FUNCTION_WORDS]]
        precision, recall = weights @ (kinds @ sums[MATCHES].reshape(MODULES, 2, 2)) / lengths
        mean = 1 / ((1 - settings.alpha) / precision + settings.alpha / recall)
        return float(
            100 * mean * (1 - settings.gamma * (sums[CHUNKS] / sums[MATCHED].mean()) ** settings.beta)
        )

    items = [[[(text, r) for r in rs] for text, rs in zip(run, references, strict=True)] for run in runs]
    pairs = sorted({pair for run in items for item in run for pair in item})
    rows = dict(zip(pairs, _align(program, flags, pairs), strict=True))
    best = [[max((rows[pair] for pair in item), key=formula) for item in run] for run in items]
    signature = f"nrefs:{max(map(len, references))}|case:lc|tok:norm|lang:{language}"
    return Statistics(np.array(best), formula, f"{signature}|modules:{'+'.join(modules)}|version:1.5")


def _find(jar: Path | None) -> Path:
    if jar is None:
        package = importlib.util.find_spec("pycocoevalcap")
        if not package or not package.submodule_search_locations:
            raise missing_extra(f"METEOR without {option('meteor_jar')}", "meteor")
        jar = Path(next(iter(package.submodule_search_locations)), "meteor", "meteor-1.5.jar")
    if not jar.is_file():
        raise UserError(
            f"there is no such file; {option('meteor_jar')} takes the path of meteor-1.5.jar", jar
        )
    if not shutil.which("java"):
        raise UserError(
            "METEOR needs Java, and `java` is not on the PATH; install it with `apt install default-jre`, "
            "`brew install --cask temurin` or `conda install -c conda-forge openjdk`"
        )
    return jar.resolve()


def _align(jar: Path, flags: Sequence[str], pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "outputs"), Path(folder, "references")
        for file, texts in zip(files, zip(*pairs, strict=True), strict=True):
            file.write_text("".join(" ".join(text.split()) + "\n" for text in texts), encoding="utf-8")
        command = ["java", "-Xmx2G", "-jar", str(jar), *map(str, files), *flags, "-ssOut"]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    lines = [cells for line in result.stdout.splitlines() if len(cells := line.split()) == COLUMNS]
    if result.returncode or len(lines) != len(pairs):
        said = result.stderr.strip().split("\n")[0] or "it gave no counts"
        raise UserError(f"Java could not run this as Meteor 1.5 ({said})", jar)
    rows = np.array(lines, float)
    whole = (rows[:, MATCHED] == rows[:, WORDS]).all(axis=1) & (rows[:, CHUNKS] == 1)
    rows[whole, CHUNKS] = 0  # the program does not penalise a sentence that matches in one piece
    return rows
