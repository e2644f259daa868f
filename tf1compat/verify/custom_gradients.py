"""Listing a program's custom gradients, and measuring what a port would get if it lost each."""

import collections
import weakref
from typing import Dict, List, MutableMapping, Optional, Set

import numpy as np

from tf1compat._tf import interpreting
from tf1compat.aliases import Graph, TensorLike
from tf1compat.errors import first_line
from tf1compat.gradients.checks import name_of
from tf1compat.gradients.sites import Site
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.tape import Derivation, TapePlan, site_of
from tf1compat.locations import is_user_file
from tf1compat.numerics.closeness import widened
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.comparing import dense_pair, gradient_arrays
from tf1compat.verify.report import CustomGradient, VerifyReport
from tf1compat.wording import abridged

# Another order of summation moves a gradient by less than this.
_ROUNDING = 1e-6


class CustomGradientList:
    """Fills the report's list of custom gradients."""

    def __init__(self, report: VerifyReport) -> None:
        self._entries = report.custom_gradients
        self._ops_read: MutableMapping[Graph, int] = weakref.WeakKeyDictionary()

    def read(self, graph: Graph) -> None:
        """List the custom gradients of the ops that are new since the last call, whether or not a run uses them."""
        ops = graph.get_operations()
        for op in ops[self._ops_read.get(graph, 0) :]:
            self._entry(site_of(op))
        self._ops_read[graph] = len(ops)

    def measure(self, analysis: RunAnalysis, plan: TapePlan, run_inputs: RunInputs, kept: Derivation) -> None:
        """Mark the custom gradients that the tape went through, and measure the effect of losing each."""
        ops: Dict[CustomGradient, Set[str]] = collections.defaultdict(set)
        for name in kept.reached:
            entry = self._entry(plan.sites[name])
            if entry is not None:
                ops[entry].add(name)
                if entry.idiom == "chain":  # `with_gradient` also cuts off the gradients of the ops that it replaces.
                    inputs = map(analysis.nodes.of, analysis.nodes[name].inputs)
                    ops[entry].update(node.name for node in inputs if node.type == "StopGradient")
                entry.is_checked = True
                entry.replayed_because = entry.replayed_because or kept.replayed.get(name)
        for entry, names in ops.items():
            if not entry.shift and entry.if_lost is None:
                _measure_loss(entry, analysis, plan, run_inputs, kept, names)

    def _entry(self, site: Optional[Site]) -> Optional[CustomGradient]:
        """Return the report's entry for an op's custom gradient, or None if it is not one of the user's."""
        if site is None or site.kind == "internal":
            return None
        source = interpreting.inner_gradient(site.source)
        if source is not site.source:
            site = site._replace(source=source, name=name_of(source))
        defined_at = site.defined_at if site.defined_at and is_user_file(site.defined_at.file) else None
        if site.kind == "custom_gradient" and defined_at is None:
            return None  # It is part of one of TensorFlow's own functions, which a port goes on calling.
        # Many programs register the same function under a new name on each call, so the name is no part of the key.
        fresh = CustomGradient(site.kind, site.name, site.location or defined_at, defined_at)
        return self._entries.setdefault((site.kind, site.location, site.defined_at), fresh)


def _measure_loss(
    entry: CustomGradient, analysis: RunAnalysis, plan: TapePlan, run_inputs: RunInputs, kept: Derivation, ops: Set[str]
) -> None:
    """Derive the gradients again with the standard gradient for `ops`, and note in `entry` how far they move."""
    try:
        lost = Derivation(plan, run_inputs, lost=ops)
    except LookupError:
        entry.if_lost = "a tape would raise an error, as the op has no gradient of its own"
        return
    except Exception as error:
        entry.if_lost = f"not measured: {first_line(error)}"
        return
    if plan.forward.ancestors(ops).intersection(lost.upstreams):
        entry.if_lost = "not measured: the gradient goes on through a py_func or a random op, which cannot run twice"
        return
    missing: List[str] = []
    entry.shift = 0.0
    for x, gradients in kept.gradients.items():
        for custom, standard in zip(gradients, lost.gradients[x]):
            if custom is not None and standard is None:
                missing.append(analysis.subject(x))
            shift = _shift(custom, standard)
            if shift > max(entry.shift, _ROUNDING):
                entry.shift, entry.shifted = shift, analysis.subject(x)
    if missing:
        entry.if_lost = f"the gradient for {abridged(missing)} would be None"


def _shift(custom: Optional[TensorLike], standard: Optional[TensorLike]) -> float:
    """Return the distance between two gradients, as a share of the first one's norm."""
    if custom is None and standard is None:
        return 0.0
    one, other = map(widened, dense_pair(gradient_arrays(custom), gradient_arrays(standard)))
    with np.errstate(all="ignore"):
        moved = np.linalg.norm(np.where(np.isnan(one) & np.isnan(other), 0, one - other).ravel())
        shift = float(moved / np.linalg.norm(one.ravel())) if moved else 0.0
    return float("inf") if np.isnan(shift) else shift
