"""How a kernel is compiled: at its first call, and then kept on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit

# Sums may be regrouped for vector instructions. Infinities and NaN keep their meaning.
VECTOR_MATH = {"reassoc", "contract", "nsz"}


def kernel(function: Callable[..., Any], parallel: bool = False, without_nan: bool = False) -> Any:
    """A search for the greatest value can be vectorised only `without_nan`."""
    flags = VECTOR_MATH | {"nnan"} if without_nan else VECTOR_MATH
    compiled = njit(function, nogil=True, fastmath=flags, error_model="numpy", parallel=parallel)
    with suppress(RuntimeError):  # if no folder can be written to, each process compiles it
        compiled.enable_caching()
    return compiled
