"""`tf.assert_equal` and the other assertions. Each string in their message is a constant, and so counts for seeds."""

from typing import Optional

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Nested, Operation, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@swapping.replaces(internals.check_ops._binary_assert, before=changes.ASSERTIONS_SHARE_CODE)
def compare(
    symbol: str,
    default_name: str,
    comparison: Function,
    static_comparison: Optional[Function],
    x: TensorLike,
    y: TensorLike,
    data: Nested,
    summarize: Optional[int],
    message: Optional[str],
    name: Name,
) -> Operation:
    """Split the message into as many strings as the emulated version did."""
    if tf.executing_eagerly():
        return NotImplemented
    with v1.name_scope(name, default_name, [x, y, data]):
        x, y = v1.convert_to_tensor(x, name="x"), v1.convert_to_tensor(y, name="y")
        condition = f"Condition x {symbol} y did not hold element-wise: "
        if not changes.ASSERTIONS_NAME_OPERANDS.happened:
            details = [condition + "x = ", x.name, x, "y = ", y.name, y]
        elif symbol == "==" or (symbol in ("!=", "<") and changes.ASSERTIONS_SPLIT_MESSAGE.happened):
            details = [condition, f"x ({x.name}) = ", x, f"y ({y.name}) = ", y]
        else:
            details = [f"{condition}x ({x.name}) = ", x, f"y ({y.name}) = ", y]
        shown = [message or "", *details] if data is None else data
        return v1.Assert(v1.reduce_all(comparison(x, y)), shown, summarize)


@swapping.replaces(v1.assert_equal, before=changes.ASSERTIONS_SHARE_CODE)
def assert_equal(
    x: TensorLike,
    y: TensorLike,
    data: Nested = None,
    summarize: Optional[int] = None,
    message: Optional[str] = None,
    name: Name = None,
) -> Operation:
    """Assert even when `x is y`. Today nothing is asserted then."""
    return compare("==", "assert_equal", v1.equal, None, x, y, data, summarize, message, name)


unknown_op_count("assert_positive", "assert_non_negative", before=changes.OP_COUNTS_1_2)
unknown_op_count("is_non_decreasing", "is_strictly_increasing")
