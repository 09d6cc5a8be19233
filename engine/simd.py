"""Summing rows of a table in vector registers, which Numba's own loops do three times slower."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16  # LLVM splits this into as many registers as the processor needs
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _add_lanes(_: Any, values: Any, table: Any, rows: Any, row: Any, at: Any, step: Any) -> Any:
    """values[row, at:at + LANES] += step * table[rows[row], at:at + LANES].sum(axis=0)"""
    signature = types.void(values, table, rows, types.intp, types.intp, types.float32)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        arrays = [
            context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3)
        ]
        row, at, step = arguments[3:]

        def item(n: int, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[n], arrays[n], index)

        def lanes(n: int, row: Any) -> Any:
            kind = ir.VectorType(context.get_data_type(signature.args[n].dtype), LANES)
            return builder.bitcast(item(n, row, at), kind.as_pointer())

        total = cgutils.alloca_once_value(builder, _FLOATS(None))
        with cgutils.for_range(builder, builder.extract_value(arrays[2].shape, 1)) as slot:
            listed = builder.sext(builder.load(item(2, row, slot.index)), cgutils.intp_t)
            added = builder.load(lanes(1, listed), align=1)
            added = added if added.type == _FLOATS else builder.sitofp(added, _FLOATS)
            builder.store(builder.fadd(builder.load(total), added), total)
        steps = builder.insert_element(_FLOATS(None), step, ir.IntType(32)(0))
        steps = builder.shuffle_vector(steps, steps, ir.VectorType(ir.IntType(32), LANES)(None))
        target = lanes(0, row)
        builder.store(
            builder.fadd(builder.load(target, align=1), builder.fmul(steps, builder.load(total))),
            target,
            align=1,
        )

    return signature, generate


add_lanes: Any = intrinsic(_add_lanes)
