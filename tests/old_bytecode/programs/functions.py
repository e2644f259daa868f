"""Prints the marshalled code of some functions, and what each gives for one argument."""

import base64
import json
import marshal


def scaled(by):
    return lambda x: [value * by for value in x]


def branching(x, limit=3):
    import math

    total = 0
    for index, value in enumerate(x):
        if value > limit and index:
            break
        total += math.floor(value) if index % 2 else -value
    first, second = x[:2]
    return total, first / second, dict(a=first, **{"b": max(*x)}), sum(value**2 for value in x[1::2]), {"k": None}


def guarded(x):
    try:
        return x[9]
    except IndexError:
        return 0


answers = {}
for name, function in [
    ("closure", scaled(2.5)),
    ("branching", branching),
    ("plain", lambda x: x[-1] / 127.5 - 1.0),
    ("guarded", guarded),
]:
    answers[name] = {
        "code": base64.b64encode(marshal.dumps(function.__code__)).decode(),
        "gives": function([1, 2, 3, 4]),
    }
print(json.dumps(answers))
