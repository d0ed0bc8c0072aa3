"""The inner loop of a matrix product, written in LLVM's vector instructions.

A tile is a few rows and one panel's columns of the result. Its sums stay in registers while the loop runs
over the inputs. A step takes 32 bits of each row, which are one, two or four inputs, since x86 multiplies
and adds such a group at once.
"""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

VECTORS = 2  # side by side in a panel
UNROLL = 4  # steps in a turn of the loop; a panel's steps are a multiple of it
BYTE, INT16, INT32, FLOAT = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()


@intrinsic(prefer_literal=True)
def tile(_: Any, height: Any, width: Any, x: Any, panel: Any, out: Any, ahead: Any, pace: Any) -> Any:
    """out[:height, :width] = x[:height] @ panel. The sizes are constants, and each row is contiguous.

    `panel` is (steps, width, inputs of a step), in fp32, int16 or int8. `x` is alike, but its bytes have
    no sign. Meanwhile memory is fetched from `ahead` bytes past the panel's start, `pace` bytes in each turn.
    """
    if not (isinstance(height, types.IntegerLiteral) and isinstance(width, types.IntegerLiteral)):
        return None
    rows, lanes, bits = height.literal_value, width.literal_value // VECTORS, panel.dtype.bitwidth

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        _, _, features = context.codegen().magic_tuple()
        code = VectorCode(builder, lanes, features.split(","))
        multiply_add = {32: code.add_floats, 16: code.add_pairs, 8: code.add_quads}[bits]
        vector = ir.VectorType(FLOAT if bits == 32 else INT32, lanes)
        kinds = dict(zip(("x", "panel", "out"), signature.args[2:5], strict=True))
        values = zip(kinds.items(), arguments[2:5], strict=True)
        arrays = {name: context.make_array(kind)(context, builder, value) for (name, kind), value in values}

        def start(name: str, row: int, of: ir.Type) -> ir.Value:
            indices = [cgutils.intp_t(i) for i in (row, *[0] * (kinds[name].ndim - 1))]
            place = cgutils.get_item_pointer(context, builder, kinds[name], arrays[name], indices)
            return builder.bitcast(place, of.as_pointer())

        zeros = ir.Constant(vector, None)
        sums = {at: cgutils.alloca_once_value(builder, zeros) for at in product(range(rows), range(VECTORS))}
        inputs, weights = [start("x", row, vector.element) for row in range(rows)], start("panel", 0, vector)
        later = builder.gep(start("panel", 0, BYTE), [arguments[5]])
        turns = builder.udiv(builder.extract_value(arrays["panel"].shape, 0), cgutils.intp_t(UNROLL))
        with cgutils.for_range(builder, turns) as turn:
            code.prefetch(builder.gep(later, [builder.mul(turn.index, arguments[6])]))
            for step in range(UNROLL):
                ws = [
                    code.load(weights, turn.index, UNROLL * VECTORS, step * VECTORS + v)
                    for v in range(VECTORS)
                ]
                for row in range(rows):
                    xs = code.repeat(code.load(inputs[row], turn.index, UNROLL, step))
                    for v, w in enumerate(ws):
                        total = multiply_add(builder.load(sums[row, v]), xs, w)
                        builder.store(code.settled(total), sums[row, v])
        floats = ir.VectorType(FLOAT, lanes)
        for (row, v), place in sums.items():
            total = builder.load(place) if bits == 32 else builder.sitofp(builder.load(place), floats)
            builder.store(total, builder.gep(start("out", row, floats), [INT32(v)]), align=1)

    return types.void(height, width, x, panel, out, types.intp, types.intp), generate


class VectorCode:
    """Writes operations on vectors of so many 32-bit lanes, for a CPU with these features."""

    def __init__(self, builder: ir.IRBuilder, lanes: int, features: list[str]) -> None:
        self.builder, self.lanes = builder, lanes
        self.fits_a_register = {8: "+avx2", 16: "+avx512bw"}[lanes] in features
        self.has_vnni = "+avx512vnni" in features or (lanes == 8 and "+avxvnni" in features)
        self.ones = self.settled(ir.Constant(ir.VectorType(INT16, 2 * lanes), [1] * (2 * lanes)))

    def add_floats(self, total: ir.Value, x: ir.Value, w: ir.Value) -> ir.Value:
        return self._call(f"llvm.fma.v{self.lanes}f32", total.type, x, w, total)

    def add_pairs(self, total: ir.Value, x: ir.Value, w: ir.Value) -> ir.Value:
        """For int16. LLVM knows this as vpmaddwd."""
        products = self.builder.mul(self._widened(x, INT16), self._widened(w, INT16))
        return self.builder.add(total, self._sum_neighbours(products))

    def add_quads(self, total: ir.Value, x: ir.Value, w: ir.Value) -> ir.Value:
        """For bytes. Without VNNI, vpmaddubsw first adds pairs of products, which must fit 16 bits."""
        if self.has_vnni:
            return self._call(f"llvm.x86.avx512.vpdpbusd.{32 * self.lanes}", total.type, total, x, w)
        halves = ir.VectorType(INT16, 2 * self.lanes)
        if self.fits_a_register:
            name = {8: "llvm.x86.avx2.pmadd.ub.sw", 16: "llvm.x86.avx512.pmaddubs.w.512"}[self.lanes]
            factors = (self.builder.bitcast(factor, ir.VectorType(BYTE, 4 * self.lanes)) for factor in (x, w))
            pairs = self._call(name, halves, *factors)
        else:
            products = self.builder.mul(self._widened(x, BYTE, signed=False), self._widened(w, BYTE))
            pairs = self.builder.trunc(self._sum_neighbours(products), halves)
        return self.add_pairs(total, pairs, self.ones)

    def settled(self, value: ir.Value) -> ir.Value:
        """An empty instruction. It keeps LLVM from regrouping sums, for which there are too few registers."""
        if not self.fits_a_register:
            return value
        kind = ir.FunctionType(value.type, [value.type])
        return self.builder.asm(kind, "", "=x,0", [value], side_effect=True)

    def load(self, start: ir.Value, turn: ir.Value, stride: int, offset: int) -> ir.Value:
        index = self.builder.add(self.builder.mul(turn, turn.type(stride)), turn.type(offset))
        return self.builder.load(self.builder.gep(start, [index]), align=1)

    def repeat(self, value: ir.Value) -> ir.Value:
        return self._pick(self.builder.bitcast(value, ir.VectorType(value.type, 1)), [0] * self.lanes)

    def prefetch(self, place: ir.Value) -> None:
        to_read, into_level_2, as_data = INT32(0), INT32(2), INT32(1)
        self._call("llvm.prefetch.p0", ir.VoidType(), place, to_read, into_level_2, as_data)

    def _widened(self, vector: ir.Value, part: ir.IntType, signed: bool = True) -> ir.Value:
        count = self.lanes * 32 // part.width
        extend = self.builder.sext if signed else self.builder.zext
        return extend(self.builder.bitcast(vector, ir.VectorType(part, count)), ir.VectorType(INT32, count))

    def _sum_neighbours(self, vector: ir.Value) -> ir.Value:
        even, odd = (self._pick(vector, list(range(first, vector.type.count, 2))) for first in (0, 1))
        return self.builder.add(even, odd)

    def _pick(self, vector: ir.Value, lanes: list[int]) -> ir.Value:
        return self.builder.shuffle_vector(
            vector, vector, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes)
        )

    def _call(self, name: str, returns: ir.Type, *arguments: ir.Value) -> ir.Value:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), arguments)
