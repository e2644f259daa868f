"""Making the random ops of a GraphDef give the numbers that templates/test_model.py gives the ported model."""

from typing import Any, List

from tf1compat._tf import tf, v1

_SEED = (1, 2)
_STATELESS = {
    "RandomUniform": "StatelessRandomUniform",
    "RandomUniformInt": "StatelessRandomUniformInt",
    "RandomStandardNormal": "StatelessRandomNormal",
    "TruncatedNormal": "StatelessTruncatedNormal",
    "Multinomial": "StatelessMultinomial",
}


def fix_random_numbers(node: Any) -> List[Any]:
    """Change `node` if it is random, and return the nodes that it then needs."""
    if node.op in _STATELESS:
        return [_make_stateless(node)]
    if node.op in ("LogUniformCandidateSampler", "UniformCandidateSampler"):
        return _fix_candidates(node)
    if node.op == "RandomShuffle":
        node.op = "Identity"
        del node.attr["seed"], node.attr["seed2"]
    return []


def _make_stateless(node: Any) -> Any:
    """Change a random op, and return the node for its seed. That waits for the shape, to be in the same loop."""
    seed = v1.NodeDef(name=f"{node.name}/fixed_seed", op="Const")
    seed.input.append(f"^{node.input[0].partition(':')[0]}")
    seed.attr["dtype"].type = node.attr["Tseed"].type = tf.int32.as_datatype_enum
    seed.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(_SEED, tf.int32))
    node.input.insert(2 if node.op == "Multinomial" else 1, seed.name)
    if node.op == "RandomUniformInt":
        node.attr["dtype"].type = node.attr["Tout"].type
        del node.attr["Tout"]
    del node.attr["seed"], node.attr["seed2"]
    node.op = _STATELESS[node.op]
    return seed


def _fix_candidates(node: Any) -> List[Any]:
    """Make a sampler choose the first classes, each expected once. Returns the nodes that it then needs."""
    with tf.Graph().as_default() as graph, v1.name_scope(f"{node.name}/fixed/"):
        labels, count = v1.placeholder(tf.int64), node.attr["num_sampled"].i
        results = [tf.range(count, dtype=tf.int64), tf.ones_like(labels, tf.float32), tf.ones([count])]
    added = list(graph.as_graph_def().node)
    added[0].op = "Identity"
    added[0].input.append(node.input[0])
    added[0].ClearField("attr")
    added[0].attr["T"].type = tf.int64.as_datatype_enum
    node.ClearField("attr")
    node.op, node.input[:] = "IdentityN", [it.name for it in results]
    node.attr["T"].list.type.extend(it.dtype.as_datatype_enum for it in results)
    return added
