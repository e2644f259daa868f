"""The number of a dataset's elements, which used to be known behind a `map`."""

from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.api.data.iterators import stages
from tf1compat.legacy.seeds import op_counts


@swapping.wraps_calls(tf.data.experimental.cardinality)
def cardinality(original: Function, dataset: tf.data.Dataset) -> Tensor:
    """Count on a copy whose `map` stages promise to keep every element. Today those of TF1 make the count unknown."""
    if not any(map(_may_hide_the_count, stages(dataset))):
        return original(dataset)
    with op_counts.counted_as(1):
        pipeline = dataset._as_serialized_graph(external_state_policy=tf.data.experimental.ExternalStatePolicy.IGNORE)
        edited = v1.py_func(_keeping_every_element, [pipeline], tf.string, stateful=False)
        return tf.raw_ops.DatasetCardinality(input_dataset=tf.raw_ops.DatasetFromGraph(graph_def=edited))


def _may_hide_the_count(stage: tf.data.Dataset) -> bool:
    is_opaque = isinstance(stage, internals.dataset_ops._VariantDataset)
    return is_opaque or not getattr(stage, "_preserve_cardinality", True)


def _keeping_every_element(pipeline: bytes) -> bytes:
    graph_def = v1.GraphDef.FromString(pipeline)
    for node in graph_def.node:
        if "preserve_cardinality" in node.attr:
            node.attr["preserve_cardinality"].b = True
    return graph_def.SerializeToString()
