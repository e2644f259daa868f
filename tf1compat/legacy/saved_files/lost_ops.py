"""Opening graphs that hold op types of `tf.contrib`, whose kernels TensorFlow 2 lacks.

Each such node becomes a call of a function that computes the same from today's ops. It keeps its name and
inputs, so it can stay where it is, in a loop or in a dataset's function.
"""

from typing import Any, Dict, Iterator, NamedTuple, Sequence, Tuple, Union

from tf1compat._tf import behaviour, internals, swapping, tf, v1
from tf1compat.aliases import DType, Function, Tensor
from tf1compat.legacy.namespace import resolve


class _LostOp(NamedTuple):
    #: The rank of each input, and its type or the attribute that holds it.
    inputs: Sequence[Tuple[int, Union[DType, str]]]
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


@swapping.wraps_calls(internals.importer._ProcessGraphDefParam)
def replace_lost_ops(original: Function, graph_def: v1.GraphDef) -> v1.GraphDef:
    """Replace contrib's op types in every GraphDef that is imported: a frozen graph, a metagraph or a SavedModel."""
    graph_def = original(graph_def)
    if not behaviour.building_tf1_graph() or not any(_lost_nodes(graph_def)):
        return graph_def
    replaced = v1.GraphDef()
    replaced.CopyFrom(graph_def)
    functions: Dict[str, Any] = {}
    for node in _lost_nodes(replaced):
        stand_in = _function_for(node)
        node.op = functions.setdefault(stand_in.name, stand_in).name
        for attribute in [name for name in node.attr if not name.startswith("_")]:
            del node.attr[attribute]
    library = tf.Graph()
    for stand_in in functions.values():
        stand_in.add_to_graph(library)
    replaced.library.MergeFrom(library.as_graph_def().library)
    return replaced


def _lost_nodes(graph_def: v1.GraphDef) -> Iterator[v1.NodeDef]:
    # The program may have loaded a library that has the real kernel.
    lost = {op_type for op_type in _LOST if internals.op_def_registry.get(op_type) is None}
    for nodes in (graph_def.node, *(definition.node_def for definition in graph_def.library.function)):
        for node in nodes:
            # An op type with other inputs is from a release whose rules we do not have, and TensorFlow refuses it.
            if node.op in lost and sum(not name.startswith("^") for name in node.input) == len(_LOST[node.op].inputs):
                yield node


def _function_for(node: v1.NodeDef) -> Any:
    """Return a Defun that computes what `node` did."""
    lost = _LOST[node.op]
    compute = resolve(lost.function)

    def body(*inputs: Tensor) -> Tensor:
        for tensor, (rank, _) in zip(inputs, lost.inputs):
            tensor.set_shape([None] * rank if rank >= 0 else None)
        return compute(*inputs, *(node.attr[name].s.decode() for name in lost.attributes))

    types = [tf.as_dtype(node.attr[dtype].type) if isinstance(dtype, str) else dtype for _, dtype in lost.inputs]
    body.__name__ = node.op
    return internals.function.Defun(*types, out_names=[lost.output])(body)
