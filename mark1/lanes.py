"""512 bits as one value in compiled code, which LLVM maps to whatever vectors the processor has.

numba keeps no vector in a register across a loop by itself. `Lanes` take `&`, `|` and `^`, and
`<<` and `>>` on each of their eight words. Offsets count elements of a contiguous array and are
not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

# Inlined into kernels, so the cache of mark1.compiled must notice edits here.

Lanes = Any
WORDS = 8
COUNTERS = 16

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_AS_WORDS, _AS_COUNTERS = ir.VectorType(_I64, WORDS), ir.VectorType(_I32, COUNTERS)


class LanesType(types.Type):  # type: ignore[misc]
    """numba's name for the type."""


_LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _AS_WORDS))


def _instruction(result: Any, *operands: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code into one that compiled code can call.

    An operand whose type is given as None is an array, and arrives as the address of its data.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = [
                value if wanted else context.make_array(kind)(context, builder, value).data
                for wanted, kind, value in zip(operands, signature.args, values, strict=True)
            ]
            return emit(builder, *given)

        def typed(*kinds: Any) -> Any:
            return result(*(w or kind for w, kind in zip(operands, kinds, strict=True))), generate

        by_count: list[Callable[..., Any]] = [
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
        ]
        by_count[len(operands) - 1].__name__ = emit.__name__
        return intrinsic(by_count[len(operands) - 1])

    return define


def _address(builder: Any, data: Any, offset: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _splat(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, count)(None))


@_instruction(_LANES, types.uint64)
def spread(builder: Any, word: Any) -> Any:
    """`spread(word)`: the word, eight times."""
    return _splat(builder, word, WORDS)


@_instruction(_LANES, None, types.intp)
def load(builder: Any, data: Any, offset: Any) -> Any:
    """`load(array, offset)`"""
    return builder.load(_address(builder, data, offset, _AS_WORDS), align=1)


@_instruction(types.void, None, types.intp, _LANES)
def store(builder: Any, data: Any, offset: Any, lanes: Any) -> Any:
    """`store(array, offset, lanes)`"""
    builder.store(lanes, _address(builder, data, offset, _AS_WORDS), align=1)


@_instruction(_LANES, _LANES, None, types.intp)
def count_up(builder: Any, lanes: Any, data: Any, offset: Any) -> Any:
    """`count_up(lanes, array, offset)`: add 16 int16 values to the lanes as 16 int32 counters."""
    narrow = builder.load(_address(builder, data, offset, ir.VectorType(_I16, COUNTERS)), align=2)
    total = builder.add(builder.bitcast(lanes, _AS_COUNTERS), builder.sext(narrow, _AS_COUNTERS))
    return builder.bitcast(total, _AS_WORDS)


@_instruction(types.int32, _LANES, types.intp)
def counter(builder: Any, lanes: Any, which: Any) -> Any:
    """`counter(lanes, which)`: one of the 16 counters."""
    return builder.extract_element(builder.bitcast(lanes, _AS_COUNTERS), which)


@_instruction(types.int64, types.uint64)
def count_ones(builder: Any, word: Any) -> Any:
    """`count_ones(word)`"""
    return builder.ctpop(word)


@_instruction(types.int64, types.uint64)
def lowest_one(builder: Any, word: Any) -> Any:
    """`lowest_one(word)`: the place of its lowest set bit, or 64."""
    return builder.cttz(word, ir.IntType(1)(0))


def _define_operator(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(symbol, _LANES, _LANES)(
        lambda _, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")
