"""Assertions that compare two tensors. Each string in their message is a constant."""

from typing import Any, Callable, Optional, Sequence

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat._tf.v2 import internals


@replaces(internals.compare_assertion, before=changes.ASSERTIONS_SHARE_CODE)
def compare(
    symbol: str,
    default_name: str,
    comparison: Callable,
    static_comparison: Optional[Callable],
    x: Any,
    y: Any,
    data: Optional[Sequence[Any]],
    summarize: Optional[int],
    message: Optional[str],
    name: Optional[str],
) -> tf.Operation:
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


@replaces(v1.assert_equal, before=changes.ASSERTIONS_SHARE_CODE)
def assert_equal(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> tf.Operation:
    """Today nothing is asserted when `x is y`."""
    return compare("==", "assert_equal", v1.equal, None, x, y, data, summarize, message, name)
