"""A copy of a graph in sessions of our own, where it can be run and looked into without the program noticing.

    copy = PrivateCopy(graph.as_graph_def())
    with copy.session() as session:
        copy.load(session, values)
        session.run("loss:0", feeds)
        after = copy.read(session, values)

Ops, tensors and variables go by the names that they have in the original. The py_funcs of the original work in the copy
for as long as the original lives.
"""

from typing import Dict, Iterable, Mapping, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message, Operation, Session
from tf1compat.session import op_types
from tf1compat.session.variables import read_variables

#: The name scope of the ops that the original lacks.
OWN_SCOPE = "tf1compat_copy"


class PrivateCopy:
    """Built from a GraphDef, which the caller may have edited."""

    def __init__(self, definition: Message) -> None:
        self.graph = tf.Graph()
        with self.graph.as_default():
            tf.import_graph_def(definition, name="")
            variables = [op for op in self.graph.get_operations() if op.type in op_types.VARIABLES]
            with tf.name_scope(f"{OWN_SCOPE}/"):
                self._loaders = {variable.name: _add_loader(variable) for variable in variables}

    def session(self, optimized_as: Optional[Message] = None, cpu_only: bool = False) -> Session:
        """Return a new session, in which no variable has a value yet.

        The graph is not optimized, so every op runs as it was written, on the same kernel as in eager execution. A
        value on the edge of a ReLU then falls on the same side in both. With `optimized_as`, a ConfigProto, the graph
        is optimized as that says.
        """
        # The program's runs may fill the shared pool with py_funcs that wait for this thread.
        config = v1.ConfigProto(use_per_session_threads=True, allow_soft_placement=True)
        if cpu_only:
            config.device_count["GPU"] = 0
        if optimized_as is None:
            config.graph_options.rewrite_options.disable_meta_optimizer = True
            config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
        else:
            config.graph_options.CopyFrom(optimized_as.graph_options)
        return v1.Session(graph=self.graph, config=config)

    def load(self, session: Session, values: Mapping[str, np.ndarray]) -> None:
        """Set the variables that `values` names, if the copy has them."""
        loaders = {self._loaders[name]: value for name, value in values.items() if name in self._loaders}
        session.run(list(loaders), {loader.inputs[1]: value for loader, value in loaders.items()})

    def read(self, session: Session, names: Iterable[str]) -> Dict[str, np.ndarray]:
        """Return the values of the named variables, leaving out any that has none."""
        return read_variables(session, map(self.graph.get_operation_by_name, names))


def _add_loader(variable: Operation) -> Operation:
    """Add an assignment from a placeholder, and return it. A resource variable also gets an op that only reads it."""
    target, dtype = variable.outputs[0], variable.get_attr("dtype")
    value = v1.placeholder(dtype)
    if target.dtype != tf.resource:
        return tf.raw_ops.Assign(ref=target, value=value, validate_shape=False).op
    tf.raw_ops.ReadVariableOp(resource=target, dtype=dtype)
    return tf.raw_ops.AssignVariableOp(resource=target, value=value)
