"""Sentences a second that a model reads and decodes with its default settings, model loading aside.

Usage: python benchmarks/realize_speed.py MODEL INPUT
"""

import sys
import time

import graph2text

model = graph2text.load(sys.argv[1], device="cpu")
for _ in range(3):
    start = time.perf_counter()
    count = len(model.generate(sys.argv[2]))
    print(f"{count / (time.perf_counter() - start):.0f} sentences/s")
