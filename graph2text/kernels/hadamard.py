"""The Hadamard transform, which shares a huge value among its neighbours and keeps the products of rows."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from graph2text.kernels.compiling import kernel

BLOCK = 64  # values that are mixed with each other


@kernel
def mix(row: np.ndarray, out: np.ndarray) -> None:
    """Transform each whole block of the row, and copy what is left over. Both are contiguous, in fp32."""
    whole = len(row) - len(row) % BLOCK
    for start in range(0, whole, BLOCK):
        _mix_block(row[start:].ctypes.data, out[start:].ctypes.data)
    for i in range(whole, len(row)):
        out[i] = row[i]


@intrinsic
def _mix_block(_: Any, source: Any, target: Any) -> Any:
    """From one address to another. The block stays in registers throughout."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        floats, places = ir.VectorType(ir.FloatType(), BLOCK), ir.VectorType(ir.IntType(32), BLOCK)
        source, target = (builder.inttoptr(address, floats.as_pointer()) for address in arguments)
        x = builder.fmul(builder.load(source, align=1), floats([BLOCK**-0.5] * BLOCK))
        for bit in (1 << n for n in range(BLOCK.bit_length() - 1)):
            # Each pair of values whose places differ in this bit becomes its sum and its difference.
            partners = builder.shuffle_vector(x, x, places([i ^ bit for i in range(BLOCK)]))
            signs = floats([-1.0 if i & bit else 1.0 for i in range(BLOCK)])
            x = builder.fadd(builder.fmul(x, signs, flags=["contract"]), partners, flags=["contract"])
        builder.store(x, target, align=1)

    return types.void(types.uintp, types.uintp), generate
