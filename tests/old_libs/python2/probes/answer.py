"""Answers the questions in files of probes. This is Python 2.

    answer.py FILE...           prints the files with fresh answers
    answer.py --store FILE...   writes them back

A line that begins with "? " is an expression, and the "= " line after it is its value. All other lines are
statements, which run in order, in one namespace and one temporary folder for each file.
"""

import imp
import os
import shutil
import sys
import tempfile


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


def answered(lines):
    module = sys.modules["probes"] = imp.new_module("probes")
    statements = ""
    for line in lines:
        if line.startswith("? "):
            exec statements.decode("utf-8") in vars(module)
            statements = ""
            try:
                answer = show(eval(line[2:].decode("utf-8"), vars(module)))
            except Exception as error:
                answer = "raises " + type(error).__name__
                print >> sys.stderr, line, error
            yield line + "= " + answer + "\n"
        elif not line.startswith("= "):
            statements += line
            yield line


for path in [os.path.abspath(word) for word in sys.argv[1:] if word != "--store"]:
    folder = tempfile.mkdtemp()
    os.chdir(folder)
    text = "".join(answered(open(path).readlines()))
    os.chdir(os.path.dirname(path))
    shutil.rmtree(folder)
    if "--store" in sys.argv:
        with open(path, "w") as file:
            file.write(text)
    else:
        sys.stdout.write(text)
