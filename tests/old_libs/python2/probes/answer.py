"""`answer.py FILE` prints, as JSON, the value of each question in a file of probes. This is Python 2.

A line that begins with "? " is a question, which is an expression. All other lines are statements. They run in order,
in one namespace.
"""

import collections
import imp
import json
import sys


def show(value):
    """Like `repr`, but it does not tell int from long, or a `str` from a `unicode` of ASCII."""
    if isinstance(value, basestring):
        return repr(value if any(ord(char) > 127 for char in value) else str(value))
    if isinstance(value, dict):
        return "{%s}" % ", ".join("%s: %s" % (show(key), show(value[key])) for key in value)
    for kind, form in (list, "[%s]"), (tuple, "(%s)"), ((set, frozenset), "set(%s)"):
        if isinstance(value, kind):
            return form % ", ".join(map(show, value))
    if hasattr(value, "tolist"):
        return show(value.tolist())
    return str(value) if isinstance(value, long) else repr(value)


module = sys.modules["probes"] = imp.new_module("probes")
answers, statements = collections.OrderedDict(), ""
for line in open(sys.argv[1]).readlines():
    if not line.startswith("? "):
        statements += line
        continue
    exec statements.decode("utf-8") in vars(module)
    question, statements = line[2:].rstrip("\n").decode("utf-8"), ""
    assert question not in answers, "asked twice: " + line
    try:
        answers[question] = show(eval(question, vars(module)))
    except Exception as error:
        answers[question] = "raises " + type(error).__name__
        print >> sys.stderr, line, error
print json.dumps(answers)
