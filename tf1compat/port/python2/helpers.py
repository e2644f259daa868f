"""What Python 2 did, for the places where the port could not tell whether Python 3 does the same."""

import decimal


def old_divide(dividend, divisor):
    """Divide as `/` did, which rounded the quotient of two integers down."""
    if holds_integers(dividend) and holds_integers(divisor):
        return dividend // divisor
    return dividend / divisor


def old_divide_in_place(dividend, divisor):
    if holds_integers(dividend) and holds_integers(divisor):
        dividend //= divisor
    else:
        dividend /= divisor
    return dividend


def holds_integers(value):
    dtype = getattr(value, "dtype", None)
    if dtype is None:
        return hasattr(value, "__index__")
    name = str(getattr(dtype, "name", dtype))
    return name.startswith(("int", "uint")) and not type(value).__module__.startswith("pandas")


def old_round(number, digits=0):
    """Round as `round` did: a half away from zero, and to a float."""
    exact = decimal.Decimal(float(number))
    if not exact.is_finite():
        return float(number)
    context = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(1).scaleb(-digits), context=context))


def decoded(text, *args, **kwargs):
    """Decode bytes. What Python 3 has read as text already is returned as it is."""
    return text if isinstance(text, str) else text.decode(*args, **kwargs)


def cmp(left, right):
    return int(left > right) - int(left < right)
