"""Operations on the rows of a float32 matrix that is a field of a record, for use in kernels.

A field's shape is part of its type, so a whole row can be one LLVM vector and stay in registers. Numba's own
loops cannot rule out that their arrays overlap, and take several times as long.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_FAST = ("fast",)


class _Rows:
    """Emits the instructions for one call. Array arguments become pointers to their data."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder = builder
        self.vector = ir.VectorType(ir.FloatType(), signature.args[0].shape[1])
        self.args = [
            context.make_array(kind)(context, builder, arg).data if hasattr(kind, "ndim") else arg
            for kind, arg in zip(signature.args, args, strict=True)
        ]

    def new_total(self) -> Any:
        with self.builder.goto_entry_block():
            total = self.builder.alloca(self.vector)
        self.builder.store(self.vector(None), total)
        return total

    def row(self, index: Any) -> Any:
        row_type = ir.ArrayType(ir.FloatType(), self.vector.count)
        return self.builder.gep(self.builder.bitcast(self.args[0], row_type.as_pointer()), [index])

    def item(self, array: Any, index: Any) -> Any:
        return self.builder.load(self.builder.gep(array, [index]))

    def load(self, pointer: Any) -> Any:
        return self.builder.load(self.builder.bitcast(pointer, self.vector.as_pointer()), align=4)

    def store(self, vector: Any, pointer: Any) -> None:
        self.builder.store(vector, self.builder.bitcast(pointer, self.vector.as_pointer()), align=4)

    def add_scaled(self, total: Any, scale: Any, vector: Any) -> Any:
        first = self.builder.insert_element(self.vector(None), scale, cgutils.int32_t(0))
        every = self.builder.shuffle_vector(
            first, first, ir.VectorType(cgutils.int32_t, self.vector.count)(None)
        )
        return self.builder.fadd(total, self.builder.fmul(every, vector, flags=_FAST), flags=_FAST)


def _emit_sum(*call: Any) -> None:
    code = _Rows(*call)
    _, rows, scales, size, *start, out = code.args
    total = code.new_total()
    if start:
        code.builder.store(code.load(start[0]), total)
    with cgutils.for_range(code.builder, size) as loop:
        row, scale = code.row(code.item(rows, loop.index)), code.item(scales, loop.index)
        code.builder.store(code.add_scaled(code.builder.load(total), scale, code.load(row)), total)
    code.store(code.builder.load(total), out)


def _sum_rows(_context: Any, matrix: Any, rows: Any, scales: Any, size: Any, out: Any) -> Any:
    """`out[:] = sum(scales[i] * matrix[rows[i]] for i in range(size))`"""
    return numba.void(matrix, rows, scales, numba.int64, out), _emit_sum


def _add_rows(_context: Any, matrix: Any, rows: Any, scales: Any, size: Any, start: Any, out: Any) -> Any:
    """`out[:] = start + sum(scales[i] * matrix[rows[i]] for i in range(size))`"""
    return numba.void(matrix, rows, scales, numba.int64, start, out), _emit_sum


def _multiply(_context: Any, matrix: Any, vector: Any, out: Any) -> Any:
    """`out[:] = maximum(vector, 0) @ matrix`"""
    height, zero = matrix.shape[0], ir.FloatType()(0)

    def emit(*call: Any) -> None:
        code = _Rows(*call)
        builder, (_, vector, out) = code.builder, code.args
        totals = [code.new_total() for _ in range(4)]  # apart, so that no addition waits for the last
        with cgutils.for_range(builder, cgutils.intp_t(height // 4)) as loop:
            for offset, total in enumerate(totals):
                index = builder.add(builder.mul(loop.index, cgutils.intp_t(4)), cgutils.intp_t(offset))
                scale = code.item(vector, index)
                scale = builder.select(builder.fcmp_ordered(">", scale, zero), scale, zero)
                builder.store(code.add_scaled(builder.load(total), scale, code.load(code.row(index))), total)
        code.store(reduce(builder.fadd, map(builder.load, totals)), out)

    return numba.void(matrix, vector, out), emit


def _add_to_row(_context: Any, matrix: Any, row: Any, scale: Any, vector: Any) -> Any:
    """`matrix[row] += scale * vector`"""

    def emit(*call: Any) -> None:
        code = _Rows(*call)
        _, row, scale, vector = code.args
        code.store(code.add_scaled(code.load(code.row(row)), scale, code.load(vector)), code.row(row))

    return numba.void(matrix, numba.int64, numba.float32, vector), emit


def _dot_row(_context: Any, matrix: Any, row: Any, vector: Any) -> Any:
    """`matrix[row] @ vector`"""

    def emit(*call: Any) -> Any:
        code = _Rows(*call)
        _, row, vector = code.args
        products = code.builder.fmul(code.load(code.row(row)), code.load(vector))
        total = ir.FloatType()(0)
        for lane in range(code.vector.count):
            total = code.builder.fadd(
                total, code.builder.extract_element(products, row.type(lane)), flags=_FAST
            )
        return total

    return numba.float32(matrix, numba.int64, vector), emit


sum_rows = cast(Callable[[Any, Any, Any, int, Any], None], intrinsic(_sum_rows))
add_rows = cast(Callable[[Any, Any, Any, int, Any, Any], None], intrinsic(_add_rows))
multiply = cast(Callable[[Any, Any, Any], None], intrinsic(_multiply))
add_to_row = cast(Callable[[Any, int, float, Any], None], intrinsic(_add_to_row))
dot_row = cast(Callable[[Any, int, Any], float], intrinsic(_dot_row))
