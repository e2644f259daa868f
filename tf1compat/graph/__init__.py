"""Running a session's graph again without changing it: eagerly, op by op, or in a private copy.

Ops and tensors go by their names. An *effect* is an op that must not run twice, such as a random op, a queue or a
py_func. A replay takes the outputs of effects from the real run.
"""
