"""Constants, elementwise mathematics, reductions and linear algebra."""

from typing import TYPE_CHECKING, Any, Optional, Union

import numpy as np

from tf1compat._tf import tf
from tf1compat.port.literals import LONGEST_LITERAL, PYTHON_DTYPES, decoded, is_folded
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_OPERATORS = {
    **{"Add": "+", "AddV2": "+", "Sub": "-", "Mul": "*", "RealDiv": "/", "FloorDiv": "//", "FloorMod": "%"},
    **{"Pow": "**", "Less": "<", "LessEqual": "<=", "Greater": ">", "GreaterEqual": ">=", "Div": "/"},
    **{"LogicalAnd": "&", "LogicalOr": "|"},
}
# Ops whose TF2 function takes the same inputs in the same order, and needs no attribute.
_FUNCTIONS = {
    **{name: name.lower() for name in ("Abs", "Exp", "Sqrt", "Square", "Sign", "Floor", "Round", "Tanh", "Sigmoid")},
    **{name: name.lower() for name in ("Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Sinh", "Cosh")},
    **{name: name.lower() for name in ("Asinh", "Acosh", "Atanh", "Maximum", "Minimum", "Equal", "Complex")},
    **{name: f"math.{name.lower()}" for name in ("Log", "Log1p", "Expm1", "Rsqrt", "Ceil", "Rint", "Erf", "Erfc")},
    **{name: f"math.{name.lower()}" for name in ("Lgamma", "Digamma", "Reciprocal", "Real", "Imag", "Conj", "Xlogy")},
    **{name: f"signal.{name.lower()}" for name in ("FFT", "IFFT", "FFT2D", "IFFT2D", "RFFT", "IRFFT")},
    **{"Inv": "math.reciprocal", "NotEqual": "not_equal", "LogicalNot": "logical_not", "ComplexAbs": "abs"},
    **{"IsNan": "math.is_nan", "IsInf": "math.is_inf", "IsFinite": "math.is_finite", "Cross": "linalg.cross"},
    **{"SquaredDifference": "math.squared_difference", "DivNoNan": "math.divide_no_nan", "Mod": "truncatemod"},
    **{"MulNoNan": "math.multiply_no_nan", "ClipByValue": "clip_by_value", "StopGradient": "stop_gradient"},
    **{"Cholesky": "linalg.cholesky", "MatrixDeterminant": "linalg.det", "MatrixBandPart": "linalg.band_part"},
    **{"Diag": "linalg.tensor_diag", "DiagPart": "linalg.tensor_diag_part", "MatrixDiag": "linalg.diag"},
    **{"MatrixDiagPart": "linalg.diag_part", "InvertPermutation": "math.invert_permutation"},
    **{f"Segment{how}": f"math.segment_{how.lower()}" for how in ("Sum", "Mean", "Max", "Min", "Prod")},
    **{f"UnsortedSegment{how}": f"math.unsorted_segment_{how.lower()}" for how in ("Sum", "Max", "Min", "Prod")},
}
_REDUCTIONS = ("Sum", "Mean", "Max", "Min", "Prod", "All", "Any")


@op_rule("Const")
def constant(s: "Scope", op: Any) -> Code:
    (tensor,) = op.outputs
    array = np.asarray(tf.get_static_value(tensor))
    dtype = None if tensor.dtype in PYTHON_DTYPES else tensor.dtype
    is_named = s.trace.name(tensor)[1] is not None and array.ndim > 0
    is_uniform = array.ndim > 0 and array.dtype.kind in "fiu" and bool(np.all(array == array.flat[:1]))
    if is_uniform and (array.size > 4 or array.size == 0 or array.dtype.kind == "f"):
        return Code(filled(s, list(array.shape), array.flat[0] if array.size else 0, tensor.dtype), inline=not is_named)
    if array.size > LONGEST_LITERAL:
        name = s.trace.name(tensor)[1] or ("data" if "Const" in op.name else op.name.rpartition("/")[2])
        return Code(f"tf.constant({s.lifter.constant(array, name)})")
    if is_named or dtype is not None or not array.size:
        return Code(f"tf.constant({s(array, dtype=dtype if array.size else tensor.dtype)})", inline=not is_named)
    return Code(s(array), inline=True)


def filled(s: "Scope", shape: Any, value: Any, dtype: Any) -> str:
    if isinstance(value, (int, np.number)) and value in (0, 1):
        return f"tf.{'ones' if value else 'zeros'}({s(shape, dtype=unless(dtype, tf.float32))})"
    is_typed = dtype in PYTHON_DTYPES or isinstance(value, tf.Tensor)
    return f"tf.fill({s(shape)}, {s(value) if is_typed else f'tf.constant({s(value, dtype)})'})"


def unless(value: Any, default: Any) -> Any:
    """None, which leaves a keyword out, if `value` is the default."""
    return None if not tf.is_tensor(value) and np.array_equal(value, default) else value


def operands(s: "Scope", *tensors: Any) -> list:
    """Scalars as bare numbers, which take the dtype of the other operand."""
    bare = [s.static(it) if it.shape.rank == 0 else it for it in tensors]
    return [s(it) for it in bare] if any(map(tf.is_tensor, bare)) else [s(it) for it in tensors]


@op_rule(*_OPERATORS)
def operator(s: "Scope", op: Any) -> Code:
    if op.type == "Div" and op.inputs[0].dtype.is_integer:
        return Code(f"tf.truncatediv({s(*op.inputs)})")
    left, right = operands(s, *op.inputs)
    if not all(map(s.is_literal, op.inputs)):
        return Code(f"{left} {_OPERATORS[op.type]} {right}")
    # Python can do arithmetic on numbers, though not on lists, and not divide by zero.
    is_plain = is_folded(op.outputs[0]) and op.outputs[0].shape.rank == 0 and right != "0.0"
    return Code(f"{left if is_plain else s.tensor(op.inputs[0])} {_OPERATORS[op.type]} {right}", inline=is_plain)


@op_rule(*_FUNCTIONS)
def function(s: "Scope", op: Any) -> str:
    return f"tf.{_FUNCTIONS[op.type]}({s(*op.inputs)})"


@op_rule("Neg")
def negative(s: "Scope", op: Any) -> Code:
    is_number = is_folded(op.outputs[0]) and s.is_literal(op.inputs[0]) and op.outputs[0].shape.rank == 0
    return Code(f"-{s(op.inputs[0]) if is_number else s.tensor(op.inputs[0])}", inline=is_number)


@op_rule("AddN")
def add_n(s: "Scope", op: Any) -> str:
    return f"tf.add_n({s(list(op.inputs))})"


@op_rule("Cast")
def cast(s: "Scope", op: Any) -> Code:
    value, dtype = s.static(op.inputs[0]), op.outputs[0].dtype
    if isinstance(value, np.number) and dtype in (tf.float32, tf.int32):
        return Code(s(value.astype(dtype.as_numpy_dtype)), inline=True)
    return Code(f"tf.cast({s(op.inputs[0], dtype)})")


@op_rule(*_REDUCTIONS)
def reduction(s: "Scope", op: Any) -> str:
    x, axis = op.inputs[0], s.static(op.inputs[1])
    if tf.is_tensor(axis):
        is_all = axis.op.type == "Range" and any(it.op.type == "Rank" and it.op.inputs[0] is x for it in axis.op.inputs)
        is_all = is_all and s.static(axis.op.inputs[0]) == 0
    else:
        is_all = np.ndim(axis) == 1 and list(axis) == list(range(x.shape.rank or 0)) and x.shape.rank is not None
        axis = axis[0] if np.shape(axis) == (1,) else axis
    keepdims = op.get_attr("keep_dims") or None
    return f"tf.reduce_{op.type.lower()}({s(x, axis=None if is_all else axis, keepdims=keepdims)})"


@op_rule("ArgMax", "ArgMin")
def arg_extreme(s: "Scope", op: Any) -> str:
    dtype = unless(op.outputs[0].dtype, tf.int64)
    return f"tf.{op.type.lower()}({s(op.inputs[0], axis=s.static(op.inputs[1]), output_type=dtype)})"


@op_rule("Cumsum", "Cumprod")
def cumulative(s: "Scope", op: Any) -> str:
    return f"tf.math.{op.type.lower()}({s(*op.inputs, **flags(op, 'exclusive', 'reverse'))})"


@op_rule("MatMul")
def matmul(s: "Scope", op: Any) -> str:
    return f"tf.matmul({s(*op.inputs, **flags(op, 'transpose_a', 'transpose_b'))})"


@op_rule("BatchMatMul", "BatchMatMulV2")
def batch_matmul(s: "Scope", op: Any) -> str:
    how = "adjoint" if op.inputs[0].dtype.is_complex else "transpose"
    return f"tf.matmul({s(*op.inputs, **flags(op, **{f'{how}_a': 'adj_x', f'{how}_b': 'adj_y'}))})"


@op_rule("MatrixInverse", "MatrixSolve")
def solve(s: "Scope", op: Any) -> str:
    return f"tf.linalg.{'inv' if op.type == 'MatrixInverse' else 'solve'}({s(*op.inputs, **flags(op, 'adjoint'))})"


@op_rule("Einsum")
def einsum_op(s: "Scope", op: Any) -> str:
    return f"tf.einsum({s(decoded(op.get_attr('equation')), *op.inputs)})"


@op_rule("Select", "SelectV2")
def select(s: "Scope", op: Any) -> str:
    # The old op lines a vector condition up with the rows; broadcasting would line it up with the columns.
    condition, x, y = op.inputs
    if op.type == "SelectV2" or condition.shape.rank not in (1, None) or x.shape.rank == 1:
        return f"tf.where({s(condition, x, y)})"
    return f"where_rows({s(condition)}, {s.tensor(x)}, {s(y)})"


def flags(op: Any, *names: str, **renamed: str) -> dict:
    """Those of the boolean attributes that are set, as keywords."""
    return {keyword: op.get_attr(attr) or None for keyword, attr in {**dict(zip(names, names)), **renamed}.items()}


@call_rule("clip_by_value")
def clip_by_value(s: "Scope", call: Call, t: Any, clip_value_min: Any, clip_value_max: Any) -> str:
    return f"tf.clip_by_value({s(t, clip_value_min, clip_value_max)})"


@call_rule("tensordot")
def tensordot(s: "Scope", call: Call, a: Any, b: Any, axes: Any) -> str:
    return f"tf.tensordot({s(a, b, axes)})"


@call_rule("einsum")
def einsum(s: "Scope", call: Call, equation: str, **_: Any) -> str:
    if "inputs" not in call.final:
        raise Decline
    return f"tf.einsum({s(equation, *call.final['inputs'])})"


@call_rule("norm", "norm_v2")
def norm(s: "Scope", call: Call, tensor: Any, ord: Any, axis: Any, keepdims: Any, keep_dims: Any = None) -> str:
    return f"tf.norm({s(tensor, ord=unless(ord, 'euclidean'), axis=axis, keepdims=keepdims or keep_dims or None)})"


@call_rule("reduce_logsumexp", "reduce_std", "reduce_variance")
def composite_reduction(s: "Scope", call: Call, input_tensor: Any, axis: Any, keepdims: Optional[bool]) -> str:
    return f"tf.math.{call.name}({s(input_tensor, axis=axis, keepdims=keepdims or None)})"


@call_rule("log_sigmoid", "trace")
def composite_function(s: "Scope", call: Call, x: Any) -> Union[str, Code]:
    return f"tf.{'linalg' if call.name == 'trace' else 'math'}.{call.name}({s(x)})"


# The gradients of built-in ops, for overrides that borrow one: {"Sign": "Relu"}.
_SLOPES = {
    "ReluGrad": "{0} * tf.cast({1} > 0, {0}.dtype)",
    "Relu6Grad": "{0} * tf.cast(({1} > 0) & ({1} < 6), {0}.dtype)",
    "EluGrad": "{0} * (tf.minimum({1}, 0) + 1)",
    "SoftplusGrad": "{0} * tf.sigmoid({1})",
    "SoftsignGrad": "{0} / tf.square(1 + tf.abs({1}))",
    "SigmoidGrad": "{1} * {0} * (1 - {0})",
    "TanhGrad": "{1} * (1 - tf.square({0}))",
    "SqrtGrad": "{1} * 0.5 / {0}",
    "RsqrtGrad": "{1} * -0.5 * {0} ** 3",
    "ReciprocalGrad": "-{1} * tf.square({0})",
    "BroadcastGradientArgs": "broadcast_axes({0}, {1})",
}


@op_rule(*_SLOPES)
def slope(s: "Scope", op: Any) -> str:
    return _SLOPES[op.type].format(*map(s.tensor, op.inputs))
