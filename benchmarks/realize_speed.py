"""Sentences a second that a model reads and decodes with its default settings, model loading aside.

Usage: python benchmarks/realize_speed.py MODEL INPUT

With OMP_NUM_THREADS=1, the figure for CPU time holds on a busy machine too.
"""

import sys
import time

import graph2text

model = graph2text.load(sys.argv[1], device="cpu")
for _ in range(3):
    wall, cpu = time.perf_counter(), time.process_time()
    count = len(model.generate(graph2text.read(sys.argv[2])))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{count / wall:.0f} sentences/s, {count / cpu:.0f} for a second of CPU time")
