"""`tf.contrib.integrate`: solving an ordinary differential equation `dy/dt = func(y, t)` in the graph."""

from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Tuple

from tf1compat.aliases import Function, Name, Nested, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

# The method of Dormand and Prince: when each stage is taken, and how it weighs the slopes before it.
_TIMES = (1 / 5, 3 / 10, 4 / 5, 8 / 9, 1.0, 1.0)
_WEIGHTS = (
    (1 / 5,),
    (3 / 40, 9 / 40),
    (44 / 45, -56 / 15, 32 / 9),
    (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
    (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
    (35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
)
# Shampine's weights for the solution of lower order, and for the middle of a step.
_LOWER_ORDER = (1951 / 21600, 0, 22642 / 50085, 451 / 720, -12231 / 42400, 649 / 6300, 1 / 60)
_MIDDLE = (
    *(6025192743 / 30085553152, 0, 51252292925 / 65400821598, -2691868925 / 45128329728),
    *(187940372067 / 1594534317056, -1776094331 / 19743644256, 11237099 / 235043384),
)
_OPTIONS = {"first_step": 1.0, "safety": 0.9, "ifactor": 10.0, "dfactor": 0.2, "max_num_steps": 1000}


class _Progress(NamedTuple):
    """The end of the last step that was accepted, and what is needed to interpolate within it."""

    y: Tensor
    slope: Tensor
    start: Tensor
    end: Tensor
    next_size: Tensor
    #: The coefficients of a polynomial in the share of the step, highest first.
    polynomial: List[Tensor]
    #: For each step that was tried, its end and its error as a share of the tolerance.
    points: Any
    errors: Any


@other_op_count
def odeint(
    func: Function,
    y0: TensorLike,
    t: TensorLike,
    rtol: float = 1e-6,
    atol: float = 1e-12,
    method: Optional[str] = None,
    options: Optional[Dict[str, float]] = None,
    full_output: bool = False,
    name: Name = None,
) -> Nested:
    """Return the solution at each time in `t`, with steps whose size follows the error."""
    if method not in (None, "dopri5") or (options is not None and method is None):
        raise ValueError(f"the method must be 'dopri5', and options need it named: {method!r}")
    with tf1.name_scope(name, "odeint"):
        y0, t = _checked(y0, t)
        solver = _Solver(func, rtol, atol, {**_OPTIONS, **(options or {})}, t.dtype)
        histories = [tf1.TensorArray(t.dtype, 0, dynamic_size=True) for _ in range(2)]
        first = _Progress(y0, func(y0, t[0]), t[0], t[0], solver.settings["first_step"], [y0] * 5, *histories)

        def next_time(index: Tensor, progress: _Progress, solution: Any) -> Tuple[Tensor, _Progress, Any]:
            progress = solver.until(t[index], progress)
            share = tf1.cast((t[index] - progress.start) / (progress.end - progress.start), y0.dtype)
            return index + 1, progress, solution.write(index, tf1.math.polyval(progress.polynomial, share))

        solution = tf1.TensorArray(y0.dtype, tf1.size(t)).write(0, y0)
        _, last, solution = tf1.while_loop(lambda index, *_: index < tf1.size(t), next_time, (1, first, solution))
        y = solution.stack()
        y.set_shape(t.shape.concatenate(y0.shape))
        if not full_output:
            return y
        count = 6 * last.points.size() + 1
        return y, {"num_func_evals": count, "integrate_points": last.points.stack(), "error_ratio": last.errors.stack()}


class _Solver:
    def __init__(self, func: Function, rtol: float, atol: float, settings: Dict[str, float], time_dtype: Any) -> None:
        self._func, self._rtol, self._atol = func, rtol, atol
        self.settings = {
            name: tf1.cast(tf1.convert_to_tensor(value, dtype_hint=time_dtype), time_dtype)
            for name, value in settings.items()
        }

    def until(self, time: Tensor, progress: _Progress) -> _Progress:
        def step(progress: _Progress, count: Tensor) -> Tuple[_Progress, Tensor]:
            checks = [
                tf1.Assert(tf1.cast(count, time.dtype) < self.settings["max_num_steps"], ["max_num_steps exceeded"]),
                tf1.Assert(progress.end + progress.next_size > progress.end, ["underflow in dt", progress.next_size]),
                tf1.Assert(tf1.reduce_all(tf1.is_finite(abs(progress.y))), ["non-finite values in state `y`"]),
            ]
            with tf1.control_dependencies(checks):
                return self._try_step(progress), count + 1

        return tf1.while_loop(lambda progress, _: time > progress.end, step, (progress, 0))[0]

    def _try_step(self, now: _Progress) -> _Progress:
        size, slopes = tf1.cast(now.next_size, now.y.dtype), [now.slope]
        for time, weights in zip(_TIMES, _WEIGHTS):
            y = now.y + size * _weighted(weights, slopes)
            slopes.append(self._func(y, now.end + time * now.next_size))
        error = y - now.y - size * _weighted(_LOWER_ORDER, slopes)
        shares = abs(error) / (self._atol + self._rtol * tf1.maximum(abs(now.y), abs(y)))
        ratio = tf1.cast(tf1.sqrt(tf1.reduce_mean(shares**2)), now.end.dtype)
        middle = now.y + size / 2 * _weighted(_MIDDLE, slopes)
        known = size * now.slope, size * slopes[-1], now.y, y, middle
        rows = (-2, 2, -8, -8, 16), (5, -3, 18, 14, -32), (-4, 1, -11, -5, 16)
        taken = y, slopes[-1], now.end + now.next_size, [*(_weighted(row, known) for row in rows), known[0], now.y]
        y, slope, end, polynomial = tf1.cond(
            ratio <= 1, lambda: taken, lambda: (now.y, now.slope, now.end, now.polynomial)
        )
        settings = self.settings
        shrink = tf1.clip_by_value(ratio**0.2 / settings["safety"], 1 / settings["ifactor"], 1 / settings["dfactor"])
        histories = (
            history.write(history.size(), value) for history, value in ((now.points, taken[2]), (now.errors, ratio))
        )
        return _Progress(y, slope, now.end, end, now.next_size / shrink, polynomial, *histories)


@other_op_count
def odeint_fixed(
    func: Function,
    y0: TensorLike,
    t: TensorLike,
    dt: Optional[TensorLike] = None,
    method: str = "rk4",
    name: Name = None,
) -> Tensor:
    """Return the solution at each time in `t`, with steps of at most `dt`, or else one from each time to the next."""
    if method not in ("midpoint", "rk4"):
        raise ValueError(f"method not supported: {method}")

    def change(y: Tensor, time: Tensor, step: Tensor) -> Tensor:
        size, first = tf1.cast(step, y.dtype), func(y, time)
        second = func(y + first * size / 2, time + step / 2)
        if method == "midpoint":
            return second * size
        third = func(y + second * size / 2, time + step / 2)
        return (first + 2 * second + 2 * third + func(y + third * size, time + step)) * (size / 6)

    def interval(y: Tensor, bounds: Tuple[Tensor, Tensor, Tensor]) -> Tensor:
        start, end, longest = bounds

        def step(time: Tensor, y: Tensor) -> Tuple[Tensor, Tensor]:
            size = tf1.minimum(longest, end - time)
            return tf1.where(longest < end - time, time + size, end), y + change(y, time, size)

        return tf1.while_loop(lambda time, _: time < end, step, (start, y))[1]

    with tf1.name_scope(name, "odeint_fixed"):
        y0, t = _checked(y0, t)
        lengths = t[1:] - t[:-1]
        longest = lengths if dt is None else tf1.convert_to_tensor(dt, t.dtype) + 0 * lengths
        return tf1.concat([y0[None], tf1.scan(interval, (t[:-1], t[1:], longest), y0)], axis=0)


def _checked(y0: TensorLike, t: TensorLike) -> Tuple[Tensor, Tensor]:
    y0, t = tf1.convert_to_tensor(y0, name="y0"), tf1.convert_to_tensor(t, preferred_dtype=tf1.float64, name="t")
    if not (y0.dtype.is_floating or y0.dtype.is_complex) or not t.dtype.is_floating:
        raise TypeError("`y0` must have a floating point or complex dtype, and `t` a floating point one")
    with tf1.control_dependencies([tf1.Assert(tf1.reduce_all(t[1:] > t[:-1]), ["`t` must be monotonic increasing"])]):
        return y0, tf1.identity(t)


def _weighted(weights: Sequence[float], terms: Sequence[Tensor]) -> Tensor:
    return tf1.add_n([weight * term for weight, term in zip(weights, terms) if weight])
