"""Opening graphs that hold op types of `tf.contrib`, whose kernels TensorFlow 2 lacks.

Each such node becomes a call of a function that computes the same from today's ops. It keeps its name and
inputs, so it can stay where it is, in a loop or in a dataset's function.
"""

from typing import Any, Callable, Dict, Iterator, NamedTuple, Sequence, Tuple

from tf1compat._tf import behaviour, tf, v1
from tf1compat._tf.v2 import importing


class _LostOp(NamedTuple):
    #: The rank of each input, and its type or the attribute that holds it.
    inputs: Sequence[Tuple[int, Any]]
    output: str
    #: The path of the legacy function that stands in, and the text attributes that it takes after the inputs.
    function: str
    attributes: Sequence[str] = ()


_LOST = {
    "GatherTree": _LostOp([(3, "T"), (3, "T"), (1, tf.int32), (0, "T")], "beams", "contrib.seq2seq.gather_tree"),
    "ImageProjectiveTransform": _LostOp(
        [(4, "dtype"), (2, tf.float32)], "transformed_images", "contrib.image.transform", ["interpolation"]
    ),
    "Resampler": _LostOp([(4, "T"), (-1, "T")], "output", "contrib.resampler.resampler"),
}


def replace_on_import() -> None:
    importing.rewrite_before_import(_with_lost_ops_replaced)


def _with_lost_ops_replaced(graph_def: Any) -> Any:
    if not behaviour.building_tf1_graph() or not any(_lost_nodes(graph_def)):
        return graph_def
    replaced = v1.GraphDef()
    replaced.CopyFrom(graph_def)
    functions: Dict[str, Any] = {}
    for node in _lost_nodes(replaced):
        function = _function_for(node)
        node.op = functions.setdefault(function.name, function).name
        for attribute in [it for it in node.attr if not it.startswith("_")]:
            del node.attr[attribute]
    library = tf.Graph()
    for function in functions.values():
        function.add_to_graph(library)
    replaced.library.MergeFrom(library.as_graph_def().library)
    return replaced


def _lost_nodes(graph_def: Any) -> Iterator[Any]:
    # The program may have loaded a library that has the real kernel.
    lost = {op_type for op_type in _LOST if importing.op_def(op_type) is None}
    for nodes in (graph_def.node, *(function.node_def for function in graph_def.library.function)):
        for node in nodes:
            # An op type with other inputs is from a release whose rules we do not have, and TensorFlow refuses it.
            if node.op in lost and sum(not it.startswith("^") for it in node.input) == len(_LOST[node.op].inputs):
                yield node


def _function_for(node: Any) -> Any:
    from tf1compat.legacy.namespace import resolve  # Not finished yet when this module is imported.

    lost = _LOST[node.op]
    stand_in: Callable[..., Any] = resolve(lost.function)

    def body(*inputs: Any) -> Any:
        for tensor, (rank, _) in zip(inputs, lost.inputs):
            tensor.set_shape([None] * rank if rank >= 0 else None)
        return stand_in(*inputs, *(node.attr[name].s.decode() for name in lost.attributes))

    types = [tf.as_dtype(node.attr[it].type) if isinstance(it, str) else it for _, it in lost.inputs]
    body.__name__ = node.op
    return importing.Defun(*types, out_names=[lost.output])(body)
