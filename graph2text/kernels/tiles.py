"""The inner loop of a matrix product, written in LLVM's vector instructions.

A tile is a few rows and one panel's columns of the result. Its sums stay in registers while the loop runs
over the inputs. In integers a step takes two inputs, since x86 multiplies and adds such pairs at once.
"""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

VECTORS = 2  # side by side in a panel
AHEAD = 1024  # bytes of weights that are fetched before they are needed
BYTE, INT16, INT32, FLOAT = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()


@intrinsic(prefer_literal=True)
def tile(_: Any, height: Any, width: Any, x: Any, panel: Any, out: Any) -> Any:
    """out[:height, :width] = x[:height] @ panel. The sizes are constants, and each row is contiguous.

    `x` is in fp32 or int16. `panel` is (steps, width, inputs of a step), in fp32, int16 or int8.
    """
    if not (isinstance(height, types.IntegerLiteral) and isinstance(width, types.IntegerLiteral)):
        return None
    rows, lanes, in_floats = height.literal_value, width.literal_value // VECTORS, x.dtype == types.float32
    group, number, multiply_add = (1, FLOAT, _add_floats) if in_floats else (2, INT32, _add_pairs)

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        kinds = dict(zip(("x", "panel", "out"), signature.args[2:], strict=True))
        values = zip(kinds.items(), arguments[2:], strict=True)
        arrays = {name: context.make_array(kind)(context, builder, value) for (name, kind), value in values}

        def address(name: str, indices: list[Any], holding: ir.Type) -> ir.Value:
            indices = [cgutils.intp_t(i) if isinstance(i, int) else i for i in indices]
            place = cgutils.get_item_pointer(context, builder, kinds[name], arrays[name], indices)
            return builder.bitcast(place, holding.as_pointer())

        zeros = ir.Constant(ir.VectorType(number, lanes), None)
        sums = {at: cgutils.alloca_once_value(builder, zeros) for at in product(range(rows), range(VECTORS))}
        stored = ir.VectorType(context.get_data_type(panel.dtype), lanes * group)
        with cgutils.for_range(builder, builder.extract_value(arrays["panel"].shape, 0)) as step:
            _prefetch(builder, address("panel", [step.index, 0, 0], BYTE))
            places = [address("panel", [step.index, v * lanes, 0], stored) for v in range(VECTORS)]
            weights = [builder.load(place, align=1) for place in places]
            column = builder.mul(step.index, cgutils.intp_t(group))
            for row in range(rows):
                inputs = _repeat(builder, builder.load(address("x", [row, column], number), align=1), lanes)
                for v in range(VECTORS):
                    total = multiply_add(builder, builder.load(sums[row, v]), inputs, weights[v])
                    builder.store(total, sums[row, v])
        floats = ir.VectorType(FLOAT, lanes)
        for (row, v), place in sums.items():
            total = builder.load(place) if in_floats else builder.sitofp(builder.load(place), floats)
            builder.store(total, address("out", [row, v * lanes], floats), align=1)

    return types.void(height, width, x, panel, out), generate


def _add_floats(builder: ir.IRBuilder, total: ir.Value, x: ir.Value, w: ir.Value) -> ir.Value:
    kind = ir.FunctionType(x.type, [x.type] * 3)
    fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{x.type.count}f32")
    return builder.call(fused, [x, w, total])


def _add_pairs(builder: ir.IRBuilder, total: ir.Value, x: ir.Value, w: ir.Value) -> ir.Value:
    """total[i] + x[2i] w[2i] + x[2i + 1] w[2i + 1], which LLVM knows as vpmaddwd or vpdpwssd."""
    count = w.type.count
    x = builder.bitcast(x, ir.VectorType(INT16, count))
    products = builder.mul(*(builder.sext(factor, ir.VectorType(INT32, count)) for factor in (x, w)))
    even, odd = (_pick(builder, products, list(range(first, count, 2))) for first in (0, 1))
    return builder.add(total, builder.add(even, odd))


def _repeat(builder: ir.IRBuilder, value: ir.Value, lanes: int) -> ir.Value:
    return _pick(builder, builder.bitcast(value, ir.VectorType(value.type, 1)), [0] * lanes)


def _pick(builder: ir.IRBuilder, vector: ir.Value, lanes: list[int]) -> ir.Value:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes))


def _prefetch(builder: ir.IRBuilder, place: ir.Value) -> None:
    kind = ir.FunctionType(ir.VoidType(), [place.type, INT32, INT32, INT32])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read, into_every_cache, as_data = INT32(0), INT32(3), INT32(1)
    builder.call(prefetch, [builder.gep(place, [INT32(AHEAD)]), to_read, into_every_cache, as_data])
