"""Checking one observed run on all three claims."""

from typing import Dict, List

import numpy as np

from tf1compat._tf import behaviour, tf
from tf1compat.errors import first_line
from tf1compat.graph.nodes import producer
from tf1compat.graph.run_copy import RunCopy
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.closeness import Closeness
from tf1compat.verify.custom_gradients import Inventory
from tf1compat.verify.gradients_check import GradientsCheck
from tf1compat.verify.observation import Observation
from tf1compat.verify.report import GRADIENTS, RunReport, ValueResult, Verdict
from tf1compat.verify.values_check import ValuesCheck


def check(
    analysis: RunAnalysis, seen: Observation, closeness: Closeness, inventory: Inventory, report: RunReport
) -> None:
    """Add the findings to `report`. A check that breaks down is reported as skipped, and the others still run."""
    # The empty graph hides the script's scopes, and takes whatever a gradient function adds to a collection.
    with tf.Graph().as_default(), behaviour.eager_mode():
        try:
            seen.run_inputs.effects.update(_redraw(analysis, seen))
            values = ValuesCheck(analysis, seen, closeness)
            report.races.update(dict.fromkeys(values.races()))
            for finding in values.findings():
                report.add(finding)
        except Exception as error:
            report.omissions["forward values and updates"] = first_line(error)
        for plan in analysis.plans:
            try:
                gradients = GradientsCheck(analysis, plan, seen.run_inputs, closeness)
                for finding in gradients.findings():
                    report.add(finding)
                inventory.measure(analysis, plan, seen.run_inputs, gradients.derivation)
            except Exception as error:
                for x in (x for x, parts in plan.results.items() if parts):
                    report.add(ValueResult(GRADIENTS, analysis.subject(x), Verdict.SKIPPED, detail=first_line(error)))


def _redraw(analysis: RunAnalysis, seen: Observation) -> Dict[str, List[np.ndarray]]:
    redrawn = analysis.capture.redrawn
    if not redrawn:
        return {}
    return RunCopy(analysis.run, {*map(producer, redrawn)}).run(seen.run_inputs, (), watched=redrawn).tensors
