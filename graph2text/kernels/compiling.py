"""How a kernel is compiled: at its first call, and then kept on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

# Sums may be regrouped for vector instructions. Infinities and NaN keep their meaning.
VECTOR_MATH = {"reassoc", "contract", "nsz"}


def kernel(function: Callable[..., Any], parallel: bool = False) -> Any:
    compiled = njit(function, nogil=True, fastmath=VECTOR_MATH, error_model="numpy", parallel=parallel)
    with suppress(RuntimeError):  # if no folder can be written to, each process compiles it
        compiled.enable_caching()
    return compiled


@intrinsic
def greater(_: Any, a: Any, b: Any) -> Any:
    """max(a, b), for fp32 that is not NaN. LLVM vectorises a loop over this, and none over `max` or `if`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        fp32 = ir.FloatType()
        maxnum = builder.module.declare_intrinsic("llvm.maxnum", [fp32], ir.FunctionType(fp32, [fp32, fp32]))
        return builder.call(maxnum, arguments, fastmath=("nnan", "nsz"))

    return types.float32(types.float32, types.float32), generate
