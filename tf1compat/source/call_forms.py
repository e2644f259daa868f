"""Ways of calling a TensorFlow function that only some releases took, though the function's name stayed."""

import ast
import re
from typing import Iterator, NamedTuple, Optional, Sequence, Tuple

from tf1compat.history.names import taken_since
from tf1compat.history.parameters import earlier_orders, versions_with
from tf1compat.source.nodes import constant, name_of, string
from tf1compat.versions import DEFAULT, VERSIONS, Version

_OLDEST, _VERSION_1 = VERSIONS[:2]
_CROSS_ENTROPY = re.compile(r"nn\.(?:sparse_softmax|softmax|sigmoid)_cross_entropy_with_logits")
# The position at which 0.x took the tensors.
_TENSORS_IN_0X = {"concat": 1, "split": 2}
# The position of the two arguments that changed places in 1.0. With integer labels, each order fails in the other era.
_LABELS_MOVED = {"nn.ctc_loss": 0, "nn.nce_loss": 2, "nn.sampled_softmax_loss": 2}
# With float labels, both orders give a number.
_TARGETS_MOVED = ("nn.log_poisson_loss", "nn.weighted_cross_entropy_with_logits")
_LABELS = re.compile(r"label|target|true|truth|(?:^|_)(?:y|gt)_?$", re.IGNORECASE)
_CELL_VARIABLES = {
    r"Cell/.*Linear/(?:Matrix|Bias)$": _OLDEST,
    r"(?:rnn|lstm|gru)_cell/.*(?:weights|biases)$": Version(1, 1),
}
_DATA_FORMAT = re.compile(r"N[CDHW]+")


class CallForm(NamedTuple):
    """A way of calling, and the first and last release that took it."""

    what: str
    first: Version = _OLDEST
    last: Version = DEFAULT


class Ambiguity(NamedTuple):
    """A call that releases from `since` on read in one way, and earlier ones in another."""

    since: Version
    earlier_reading: str


def forms_of(path: str, call: ast.Call) -> Iterator[CallForm]:
    """Yield what is particular to some releases in a call of the function at `path` below `tensorflow`."""
    for keyword in call.keywords:
        span = versions_with(path, keyword.arg or "")
        if span is not None:
            yield CallForm(f"tensorflow.{path} with {keyword.arg}=", *span)
    if path.endswith("._parse_flags"):
        yield CallForm("FLAGS._parse_flags()", last=Version(1, 4))
    if call.args:
        forms = (_axis_order(path, call.args), _other_form_of_0x(path, call.args), _named_by_string(path, call.args))
        yield from filter(None, forms)
        yield from _places_of_name(path, call.args)


def ambiguity_of(path: str, call: ast.Call) -> Optional[Ambiguity]:
    """Return how earlier releases read a call whose positional arguments do not show which order is meant."""
    if path in _TARGETS_MOVED and len(call.args) >= 2 and not _labels_come_first(*call.args[:2]):
        return Ambiguity(_VERSION_1, "took the targets in second place, not in first")
    for until, position, parameter in _moved_arguments(path, call.args):
        if parameter != "name":
            return Ambiguity(until, f"took argument {position + 1} as `{parameter}`")
    return None


def _axis_order(path: str, arguments: Sequence[ast.expr]) -> Optional[CallForm]:
    """Return where a call of `concat` or `split` has its axis, if it shows that."""
    if path not in _TENSORS_IN_0X:
        return None
    if _is_integer(arguments[0]):
        return CallForm(f"tensorflow.{path} with the axis first", last=_OLDEST)
    number_for_tensors = any(map(_is_integer, arguments[_TENSORS_IN_0X[path] :][:1]))
    if number_for_tensors or isinstance(arguments[0], (ast.List, ast.ListComp, ast.Tuple)):
        return CallForm(f"tensorflow.{path} with the tensors first", first=_VERSION_1)
    return None


def _other_form_of_0x(path: str, arguments: Sequence[ast.expr]) -> Optional[CallForm]:
    first, second, *_ = *arguments, None
    pair = arguments[_LABELS_MOVED.get(path, len(arguments)) :][:2]
    if _CROSS_ENTROPY.fullmatch(path) and second is not None:
        what = "positional (logits, labels)"
    elif len(pair) == 2 and _labels_come_first(*pair) is False:
        what = "the labels after the inputs"
    elif path == "reverse" and any(isinstance(constant(axis), bool) for axis in getattr(second, "elts", ())):
        what = "a boolean for each axis"
    elif path == "image.resize_images" and len(arguments) > 2 and _is_integer(second):
        what = "a height and a width"
    elif path in ("zeros_initializer", "ones_initializer") and isinstance(first, (ast.List, ast.Tuple)):
        what = "a shape"
    else:
        return None
    return CallForm(f"tensorflow.{path} with {what}", last=_OLDEST)


def _labels_come_first(first: ast.expr, second: ast.expr) -> Optional[bool]:
    """Return whether the first of two arguments holds the labels, by the names in them, or None if unclear."""
    is_labels = [any(_LABELS.search(name_of(node)) for node in ast.walk(argument)) for argument in (first, second)]
    return is_labels[0] if is_labels[0] != is_labels[1] else None


def _moved_arguments(path: str, arguments: Sequence[ast.expr]) -> Iterator[Tuple[Version, int, str]]:
    """Yield each 1.x release that gave a positional argument another meaning, its position and its old name."""
    for order in earlier_orders():
        if order.path == path and order.until is not None and len(arguments) > order.kept:
            yield order.until, order.kept, order.parameters[order.kept]


def _places_of_name(path: str, arguments: Sequence[ast.expr]) -> Iterator[CallForm]:
    """Date a call by whether it passes `name` or the parameter that a release put before `name`."""
    for until, position, parameter in _moved_arguments(path, arguments):
        text = string(arguments[position])
        if parameter != "name":
            continue
        if name_of(arguments[position]) in ("name", "scope") or (text and not _DATA_FORMAT.fullmatch(text)):
            yield CallForm(f"tensorflow.{path} with the name as argument {position + 1}", last=until.previous)
        else:
            yield CallForm(f"tensorflow.{path} with {position + 1} arguments before the name", first=until)


def _named_by_string(path: str, arguments: Sequence[ast.expr]) -> Optional[CallForm]:
    name = string(arguments[0])
    if path.rpartition(".")[2] == "RegisterGradient":
        since = taken_since(name)
        if since is not None and since > _OLDEST:
            return CallForm(f"registering a gradient for {name}", last=since.previous)
    for pattern, last in _CELL_VARIABLES.items() if path == "get_variable" else ():
        if re.search(pattern, name):
            return CallForm(f"asking for a cell's variable as {name!r}", last=last)
    return None


def _is_integer(node: Optional[ast.AST]) -> bool:
    return type(constant(node)) is int
