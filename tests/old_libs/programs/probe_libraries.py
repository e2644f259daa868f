"""Prints what each function of the given modules returns, in a form that shows types and shapes."""

import importlib
import json
import sys
import warnings

import numpy as np


def described(value):
    if isinstance(value, (np.ndarray, np.generic)):
        return [value.dtype.name, value.shape, described(value.tolist())]
    if isinstance(value, (list, tuple)):
        return [described(item) for item in value]
    if isinstance(value, complex):
        return described([value.real, value.imag])
    return "%.5f" % (round(value, 5) + 0.0) if isinstance(value, float) else repr(value)


warnings.simplefilter("ignore")
answers = {}
for name, probe in sorted(vars(importlib.import_module(sys.argv[1])).items()):
    if getattr(probe, "__module__", None) == sys.argv[1] and not name.startswith("_"):
        np.random.seed(1)
        try:
            answers[name] = described(probe())
        except Exception as error:
            answers[name] = "raises " + repr(error)
print(json.dumps(answers, sort_keys=True))
