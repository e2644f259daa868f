"""Checking the forward values, gradients and updates of one observed run."""

from typing import Dict, List, Optional

import numpy as np

from tf1compat._tf import behaviour, tf
from tf1compat.errors import first_line
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.nodes import producer
from tf1compat.graph.run_copy import RunCopy
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.custom_gradients import CustomGradientList
from tf1compat.verify.gradients_check import GradientsCheck
from tf1compat.verify.observation import Observation
from tf1compat.verify.report import GRADIENTS, RunReport, ValueResult, Verdict
from tf1compat.verify.values_check import ValuesCheck


def check(
    analysis: RunAnalysis,
    observation: Observation,
    rtol: Optional[float],
    custom_gradients: CustomGradientList,
    report: RunReport,
) -> None:
    """Add the results to `report`. A check that breaks down is reported as skipped, and the others still run."""
    # The empty graph hides the script's scopes, and takes whatever a gradient function adds to a collection.
    with tf.Graph().as_default(), behaviour.eager_mode():
        try:
            observation.run_inputs.effects.update(_resample(analysis, observation.run_inputs))
            values = ValuesCheck(analysis, observation, rtol)
            report.races.update(dict.fromkeys(values.races()))
            for result in values.results():
                report.add(result)
        except Exception as error:
            report.omissions["forward values and updates"] = first_line(error)
        for plan in analysis.plans:
            try:
                gradients = GradientsCheck(analysis, plan, observation.run_inputs, rtol)
                for result in gradients.results():
                    report.add(result)
                custom_gradients.measure(analysis, plan, observation.run_inputs, gradients.derivation)
            except Exception as error:
                reason = first_line(error)
                for x, parts in plan.results.items():
                    if parts:
                        report.add(ValueResult(GRADIENTS, analysis.subject(x), Verdict.SKIPPED, detail=reason))


def _resample(analysis: RunAnalysis, run_inputs: RunInputs) -> Dict[str, List[np.ndarray]]:
    """Return fresh values for the random ops that could not be watched in the script's session."""
    tensors = analysis.capture.redrawn
    if not tensors:
        return {}
    return RunCopy(analysis.run, set(map(producer, tensors))).run(run_inputs, (), watched=tensors).tensors
