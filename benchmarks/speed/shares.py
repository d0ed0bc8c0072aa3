"""Where a training epoch's time goes, and how near it comes to the machine's peak: shares.py KEY COUNT"""

import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable
from unittest.mock import patch

import ours
import torch

from graph2text.core.devices import prefers_bf16
from graph2text.kernels import products

PRODUCTS = "aten::mm", "aten::addmm", "aten::addmm_", "aten::bmm", "Int16Product", "Int16ProductBackward"
SIDE = 2048


def peak() -> float:
    """Operations a second in a large product by torch: in bf16 if the CPU has it, and else in fp32."""
    has_bf16 = prefers_bf16(torch.device("cpu"), SIDE)
    x = torch.randn(SIDE, SIDE, dtype=torch.bfloat16 if has_bf16 else torch.float32)
    return 2 * SIDE**3 / min(timeit.repeat(lambda: x @ x, number=1, repeat=20))


def measure(epoch: Callable[[], None]) -> None:
    epoch()
    in_int16, multiply = [], products.multiply

    def counted(x, matrix, *others) -> None:
        in_int16.append(2 * x.size * len(matrix.scales))
        multiply(x, matrix, *others)

    with patch.object(products, "multiply", counted), torch.profiler.profile(with_flops=True) as profile:
        start = time.perf_counter()
        epoch()
        seconds = time.perf_counter() - start
    shares, operations = Counter[str](), sum(in_int16)
    for event in profile.key_averages():
        kind = "products" if event.key in PRODUCTS else "attention" if "attention" in event.key else event.key
        shares[kind] += event.self_cpu_time_total / 1e6 / seconds
        operations += event.flops * (kind == "products")
    most = peak()
    print(f"{operations / seconds / most:.0%} of a peak of {most / 1e9:.0f} GFLOPS.", end=" ")
    print(", ".join(f"{kind} {share:.1%}" for kind, share in shares.most_common(5)))


if __name__ == "__main__":
    getattr(ours, sys.argv[1])(sys.argv[2], measure)
