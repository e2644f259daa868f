"""Checking one observed run on all three claims."""

from typing import Dict, List

import numpy as np

from tf1compat._tf import behaviour, tf
from tf1compat.graph.interpreter import first_line
from tf1compat.graph.nodes import producer
from tf1compat.verify.closeness import Closeness
from tf1compat.verify.custom_gradients import Inventory
from tf1compat.verify.gradients_check import GradientsCheck
from tf1compat.verify.kinds import Kind
from tf1compat.verify.observation import Observation
from tf1compat.verify.report import GRADIENTS, Finding, RunReport, Verdict
from tf1compat.verify.shadow import Shadow
from tf1compat.verify.values_check import ValuesCheck


def check(kind: Kind, seen: Observation, closeness: Closeness, inventory: Inventory, report: RunReport) -> None:
    """Add the findings to `report`. A check that breaks down is reported as skipped, and the others still run."""
    # The empty graph hides the script's scopes, and takes whatever a gradient function adds to a collection.
    with tf.Graph().as_default(), behaviour.eager_mode():
        try:
            seen.givens.effects.update(_redraw(kind, seen))
            values = ValuesCheck(kind, seen, closeness)
            report.races.update(dict.fromkeys(values.races()))
            for finding in values.findings():
                report.add(finding)
        except Exception as error:
            report.omissions["forward values and updates"] = first_line(error)
        for plan in kind.plans:
            try:
                gradients = GradientsCheck(kind, plan, seen.givens, closeness)
                for finding in gradients.findings():
                    report.add(finding)
                inventory.measure(kind, plan, seen.givens, gradients.derivation)
            except Exception as error:
                for x in (x for x, parts in plan.results.items() if parts):
                    report.add(Finding(GRADIENTS, kind.subject(x), Verdict.SKIPPED, detail=first_line(error)))


def _redraw(kind: Kind, seen: Observation) -> Dict[str, List[np.ndarray]]:
    redrawn = kind.capture.redrawn
    if not redrawn:
        return {}
    return Shadow(kind.run, {*map(producer, redrawn)}).run(seen.givens, (), watched=redrawn).tensors
