"""How a kernel is compiled: at its first call, and then kept on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit

# Sums may be regrouped for vector instructions. Infinities and NaN keep their meaning.
VECTOR_MATH = {"reassoc", "contract", "nsz"}


def kernel(function: Callable[..., Any], parallel: bool = False) -> Any:
    compiled = njit(function, nogil=True, fastmath=VECTOR_MATH, error_model="numpy", parallel=parallel)
    with suppress(RuntimeError):  # if no folder can be written to, each process compiles it
        compiled.enable_caching()
    return compiled
