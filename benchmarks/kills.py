"""Kill a training run at random moments, and check that it ends with the weights of an unbroken one.

Usage: python benchmarks/kills.py [KILLS]

Each kill is a real SIGKILL, and every third one comes while a file is being written. The data is the demo's.
"""

import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from safetensors.numpy import load_file

from graph2text.core.storage import SCRATCH_PREFIX
from graph2text.datasets.samples.amr import as_file, sample

G2T = [sys.executable, "-m", "graph2text"]
STEPS_A_KILL = 8


def start(folder: Path, name: str, steps: int) -> subprocess.Popen:
    """It returns when training has begun."""
    flags = f"--preset tiny --steps {steps} --set validate_every=4 --set patience=0 --set batch_tokens=200"
    command = [*G2T, "train", folder / "data", "--out", folder / name, *flags.split()]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    next(line for line in process.stderr if line.startswith("Training"))
    return process


def contents(folder: Path) -> dict[str, dict[str, bytes]]:
    files = folder.glob("*.safetensors")
    return {path.name: {name: x.tobytes() for name, x in load_file(path).items()} for path in files}


def main(folder: Path, kills: int) -> None:
    (folder / "all.amr").write_text(as_file(sample(200), "sample"), encoding="utf-8")
    subprocess.run([*G2T, "preprocess", "--train", folder / "all.amr", "--out", folder / "data"], check=True)
    steps, rng, in_a_write = STEPS_A_KILL * kills, random.Random(1), 0
    whole, began = start(folder, "whole", steps), time.monotonic()
    whole.communicate()
    share = (time.monotonic() - began) / kills

    def writing() -> bool:
        return any(path.is_dir() for path in (folder / "killed").glob(f"{SCRATCH_PREFIX}*"))

    for kill in range(kills):
        process = start(folder, "killed", steps)
        time.sleep(rng.uniform(0, 1.2 * share))
        while kill % 3 == 2 and not writing() and process.poll() is None:
            time.sleep(0.0005)
        process.kill()
        process.communicate()
        if process.returncode != -signal.SIGKILL:
            sys.exit(f"The run ended by itself, with status {process.returncode}, before kill {kill + 1}.")
        in_a_write += writing()
    before = len((folder / "killed" / "log.jsonl").read_text().splitlines()) * 4
    start(folder, "killed", steps).communicate()
    expected, found = contents(folder / "whole"), contents(folder / "killed")
    print(f"{kills} kills in the first {before} of {steps} steps, {in_a_write} of them in a write.")
    if not expected or found != expected:
        sys.exit("The runs differ.")
    print(f"Every tensor in {len(found)} files is the same, bit for bit.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50)
