"""Sentences a second that a model reads and decodes with its default settings, model loading aside.

Usage: python benchmarks/realize_speed.py MODEL INPUT
"""

import sys
import time
from pathlib import Path

from graph2text.api.generator import Generator

generator = Generator(Path(sys.argv[1]), "cpu")
for _ in range(3):
    start = time.perf_counter()
    count = len(generator.generate(generator.inputs().graphs([sys.argv[2]])))
    print(f"{count / (time.perf_counter() - start):.0f} sentences/s")
