"""The masks and thresholds of a graph's weights, and taking them out of a trained model."""

from typing import List, Sequence

from tf1compat.aliases import Message, Scope, Tensor, Variable
from tf1compat.legacy.namespace import tf1

MASK_COLLECTION, THRESHOLD_COLLECTION, WEIGHT_COLLECTION = "masks", "thresholds", "kernel"
MASKED_WEIGHT_COLLECTION, MASKED_WEIGHT_NAME = "masked_weights", "weights/masked_weight"


def apply_mask(x: Variable, scope: Scope = "") -> Tensor:
    with tf1.variable_scope(scope):
        options = {"dtype": x.dtype.base_dtype, "trainable": False}
        mask = tf1.get_variable("mask", x.shape, initializer=tf1.ones_initializer(), **options)
        threshold = tf1.get_variable("threshold", [], initializer=tf1.zeros_initializer(), **options)
    masked = tf1.multiply(mask, x, MASKED_WEIGHT_NAME)
    if not any(known is mask for known in get_masks()):
        collections = MASK_COLLECTION, THRESHOLD_COLLECTION, WEIGHT_COLLECTION, MASKED_WEIGHT_COLLECTION
        for collection, member in zip(collections, (mask, threshold, x, masked)):
            tf1.add_to_collection(collection, member)
    return masked


def get_masks() -> List[Variable]:
    return tf1.get_collection(MASK_COLLECTION)


def get_thresholds() -> List[Variable]:
    return tf1.get_collection(THRESHOLD_COLLECTION)


def get_weights() -> List[Variable]:
    return tf1.get_collection(WEIGHT_COLLECTION)


def get_masked_weights() -> List[Tensor]:
    return tf1.get_collection(MASKED_WEIGHT_COLLECTION)


def get_weight_sparsity() -> List[Tensor]:
    return [tf1.nn.zero_fraction(mask) for mask in get_masks()]


def graph_def_from_checkpoint(checkpoint_dir: str, output_node_names: Sequence[str]) -> Message:
    path = tf1.train.latest_checkpoint(checkpoint_dir)
    if path is None:
        raise ValueError(f"Could not find a checkpoint at: {checkpoint_dir}.")
    saver = tf1.train.import_meta_graph(f"{path}.meta", clear_devices=True)
    with tf1.Session() as session:
        saver.restore(session, path)
        return tf1.graph_util.convert_variables_to_constants(session, session.graph_def, output_node_names)


def strip_pruning_vars_fn(input_graph_def: Message, output_node_names: Sequence[str]) -> Message:
    """Return a frozen graph in which each masked weight is one constant."""
    stripped = tf1.GraphDef()
    stripped.CopyFrom(input_graph_def)
    masked = [node for node in stripped.node if "masked_weight" in node.name and node.op == "Mul"]
    with tf1.Graph().as_default(), tf1.Session() as session:
        tf1.import_graph_def(input_graph_def, name="")
        for node, value in zip(masked, session.run([f"{node.name}:0" for node in masked])):
            node.CopyFrom(tf1.NodeDef(name=node.name, op="Const", attr={"dtype": node.attr["T"]}))
            node.attr["value"].tensor.CopyFrom(tf1.make_tensor_proto(value))
    return tf1.graph_util.extract_sub_graph(stripped, output_node_names)
