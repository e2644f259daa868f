"""Gathering what is known about one name: its releases, their differences, its place today, and its shim."""

import contextlib
import difflib
import inspect
import re
import warnings
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat import targets, versions
from tf1compat._tf import IS_TF1, tf
from tf1compat._tf.internals import tf_export
from tf1compat.errors import UsageError
from tf1compat.explain.parts import Part, definition_of, patches_of, rows_behind, without_repeats
from tf1compat.explain.references import layers_of
from tf1compat.history import names, parameters
from tf1compat.legacy import missing, namespace
from tf1compat.versions import VERSIONS, Change, Version

_PREFIX = re.compile(r"((tf|tf1|tensorflow|tf1compat\.v1)(\.|$))?(compat\.v1(\.|$))?")
_LIBRARIES = {"tf_keras": "tf-keras", "tf_slim": "tf-slim", "tensorflow_estimator": "tensorflow-estimator"}


class Explanation(NamedTuple):
    name: str
    #: The sentence that says which releases had the name.
    releases: str
    #: The sentence that says where it is today, or what to use instead.
    today: str
    #: What was new in each release, oldest first.
    differences: List[Tuple[Version, str]]
    #: None if tf1compat does not provide the name.
    parts: Optional[List[Part]]


def explain(spelling: str) -> Explanation:
    """Explain a name as old code spells it, with or without `tf.`. An unknown one is a UsageError with suggestions."""
    path = _PREFIX.sub("", spelling.strip().partition("(")[0], count=1).strip(".")
    name = f"tf.{path}".rstrip(".")
    if not all(map(str.isidentifier, name.split("."))):
        raise UsageError(f"{spelling!r} is not a dotted name. Give one such as tf.nn.dropout.")
    values: List[object] = []
    parts: List[Part] = []
    for version in reversed(VERSIONS):
        with versions.emulating(version), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                value = namespace.resolve(path)
            except AttributeError:
                continue
            parts += rows_behind(path)
            if not any(layers_of(value)[-1] is layers_of(known)[-1] for known in values):
                values.append(value)
    if not values:
        return _explain_missing(path)
    provided = {part.location for part in parts}
    for value in values:
        found = patches_of(value, name)
        parts += [part for part in found if not (part.role.startswith("defines") and part.location in provided)]
    parts = without_repeats(parts)
    differences = sorted([*_keyword_differences(path), *_changes(parts)], key=lambda pair: pair[0])
    return Explanation(name, _releases(path), _today(values[0]), differences, parts)


def _explain_missing(path: str) -> Explanation:
    span = names.versions_of(path)
    recorded = _recorded_part(path)
    # The history knows the names in modules. What follows a name that we do provide can be checked here.
    if span is None or (recorded != path and _members(recorded)):
        raise UsageError(f"tf.{path} is in no TensorFlow from 0.12 to 1.15.{_advice(path)}")
    today = f"tf1compat does not provide it. {missing.way_out(path, span[1])}."
    return Explanation(f"tf.{path}", _releases(path), today, list(_keyword_differences(path)), None)


def _recorded_part(path: str) -> str:
    """Return the longest start of `path` that the history has: the class, for the path of a method."""
    while path and path.rpartition(".")[2] not in names.names_in(path.rpartition(".")[0]):
        path = path.rpartition(".")[0]
    return path


def _advice(path: str) -> str:
    with contextlib.suppress(AttributeError):
        if not path.startswith("keras"):  # That would load Keras 3.
            targets.attribute_at(tf.compat.v2, path)
            return f" It belongs to TensorFlow 2, and old code reaches it as tf.compat.v2.{path}."
    suggestions = ", ".join(f"tf.{other}" for other in _similar_paths(path))
    return f" Did you mean {suggestions}?" if suggestions else ""


def _members(path: str) -> List[str]:
    try:
        return dir(namespace.resolve(path))
    except AttributeError:
        return []


def _similar_paths(path: str) -> List[str]:
    """Return up to five names like `path`: the same name in other modules, and names of similar spelling."""
    module, _, name = path.rpartition(".")
    public = [f"{other}.{member}".lstrip(".") for other in names.modules() for member in names.names_in(other)]
    public = [other for other in public if not re.search(r"(^|\.)(_|python\.|compat\.|core\.)", other)]
    same_name = sorted((other for other in public if other.lower().endswith(f".{name.lower()}")), key=len)
    siblings = {*names.names_in(module), *(() if module in names.modules() else _members(module))}
    close = [f"{module}.{sibling}".lstrip(".") for sibling in difflib.get_close_matches(name, siblings, 2, 0.8)]
    close = close or difflib.get_close_matches(path, public, 2, 0.8)
    return list(dict.fromkeys([*close, *same_name] if module else [*same_name, *close]))[:5]


def _releases(path: str) -> str:
    span = names.versions_of(path) if path else (VERSIONS[0], VERSIONS[-1])
    if span is None:
        return "No release from 0.12 to 1.15 had it."
    owner = _recorded_part(path)
    subject = "It" if owner == path or not owner else f"tf.{owner}"
    return f"{subject} was in TensorFlow {names.as_text(span)}."


def _today(value: object) -> str:
    innermost = layers_of(value)[-1]
    library = _LIBRARIES.get(str(getattr(innermost, "__module__", "")).partition(".")[0])
    if inspect.ismodule(value):
        return "It is a module. Explain one of the names in it to see that name's shim."
    if IS_TF1:
        return "The installed TensorFlow is 1.15, so the parts that only TensorFlow 2 needs are not listed."
    if library:
        return f"Today it is in the package {library}."
    if definition_of(innermost):
        return "tf1compat has its own code for it."
    for layer in layers_of(value):
        paths = tf_export.get_v2_names(layer) or [f"compat.v1.{path}" for path in tf_export.get_v1_names(layer)[:1]]
        if paths:
            return f"TensorFlow {tf.__version__} has it as {' or '.join(f'tf.{path}' for path in paths)}."
    return "tf1compat provides it."


def _keyword_differences(path: str) -> Iterator[Tuple[Version, str]]:
    for keyword, (first, last) in parameters.changing_keywords(path).items():
        if first != VERSIONS[0]:
            yield first, f"the keyword {keyword} is new"
        if last != VERSIONS[-1]:
            yield VERSIONS[VERSIONS.index(last) + 1], f"the keyword {keyword} is gone"


def _changes(parts: List[Part]) -> Iterator[Tuple[Version, str]]:
    subjects: Dict[Change, str] = {}
    for part in parts:
        for change in () if part.is_borrowed else part.changes:
            subjects.setdefault(change, part.subject)
    for change, subject in subjects.items():
        yield Version.parse(change.since), f"{change.what} (in {subject})" if subject else change.what
