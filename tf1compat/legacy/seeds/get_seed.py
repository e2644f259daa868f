"""`tf.get_seed`, which every random op calls for its pair of seeds."""

from typing import Optional, Tuple

from tf1compat import changes
from tf1compat._tf import graph_state, swapping, tf, v1
from tf1compat.aliases import Function
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import op_count

Seeds = Tuple[Optional[int], Optional[int]]


@swapping.wraps_calls(v1.get_seed)
def get_seed(original: Function, op_seed: Optional[int]) -> Seeds:
    """Seed an op that has no seed of its own with the number of ops before it. Today it gets a serial number."""
    graph = v1.get_default_graph()
    if op_seed is None and graph.seed is not None and not tf.executing_eagerly():
        count = op_count()
        op_seed = count.total
        if count.lost_by and not count.warned:
            count.warned = True
            warn_of_difference(
                "random ops made from here on draw other numbers",
                ". Under a graph-level seed their seeds depend on how many ops precede them, and that release built "
                f"another number for {count.lost_by}. Ops with a `seed` of their own are not affected.",
            )
    if op_seed is not None:
        # Old executors ran a loop's random ops in the order of its iterations. Today's do only if they have to.
        graph_state.run_iterations_in_turn(graph)
    return original(op_seed)


@swapping.wraps_calls(v1.get_seed, before=changes.FUNCTIONS_INHERIT_SEED)
def get_seed_in_function(original: Function, op_seed: Optional[int]) -> Seeds:
    """Keep the graph-level seed out of the function of a dataset, and out of a Defun."""
    graph = v1.get_default_graph()
    if graph.building_function:
        graph.seed = None
    return original(op_seed)
