"""What happens to a pipeline when it gets an iterator, and how far that iterator reads ahead."""

from typing import Any, Iterator

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Operation
from tf1compat.legacy.api.data import statistics
from tf1compat.legacy.api.data.ordering import with_fused_shuffles
from tf1compat.legacy.seeds import op_counts


@swapping.wraps_calls(internals.dataset_ops.DatasetV1._make_one_shot_iterator)
@swapping.wraps_calls(internals.dataset_ops.DatasetV1._make_initializable_iterator)
def make_iterator(original: Function, dataset: tf.data.Dataset, *args: Any, **kwargs: Any) -> v1.data.Iterator:
    """Give a seeded shuffle that is repeated the order of the old fused kernel."""
    return original(with_fused_shuffles(dataset), *args, **kwargs)


@swapping.wraps_calls(internals.dataset_ops.DatasetV2._apply_debug_options)
def apply_options(original: Function, dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Collect statistics, and read no further ahead than the old release did. Today every pipeline prefetches."""
    aggregating = statistics.with_aggregator(original(dataset), stages(dataset))
    return _in_step(aggregating, fusing=changes.SHUFFLE_FUSED.happened)


@swapping.wraps_calls(v1.data.Iterator.make_initializer)
def make_initializer(
    original: Function, iterator: v1.data.Iterator, dataset: tf.data.Dataset, *args: Any, **kwargs: Any
) -> Operation:
    """Do not read ahead. No release optimized the pipeline of an iterator that is made from a structure."""
    return original(iterator, _in_step(dataset, fusing=False), *args, **kwargs)


def _in_step(dataset: tf.data.Dataset, fusing: bool) -> tf.data.Dataset:
    """Return `dataset` without the reading ahead that was added later, if the program could tell the difference.

    A generator that is ahead takes NumPy's random numbers out of turn, and a function reads a variable too early.
    """
    # A stage and its adapter have the same functions.
    wrappers = {wrapper for stage in stages(dataset) for wrapper in stage._functions()}
    if not any(_shares_state(wrapper.function) for wrapper in wrappers):
        return dataset
    options = tf.data.Options()
    options.experimental_optimization.inject_prefetch = False
    options.experimental_optimization.map_parallelization = False
    if not fusing:
        options.experimental_optimization.map_and_batch_fusion = False
    with op_counts.counted_as(0):
        return dataset.with_options(options)


def stages(dataset: tf.data.Dataset) -> Iterator[tf.data.Dataset]:
    """Yield `dataset` and all that it reads from."""
    pending = [dataset]
    while pending:
        stage = pending.pop()
        yield stage
        pending += [stage._dataset] if isinstance(stage, internals.dataset_ops.DatasetV1Adapter) else stage._inputs()


def _shares_state(function: Any) -> bool:
    """Return whether a dataset's function, or one inside it, calls Python or uses a variable or table."""
    if any(tensor.dtype == tf.resource for tensor in function.captured_inputs):
        return True
    if hasattr(function, "function_def"):
        bodies = [function.function_def, *(inner.cached_definition for inner in function.graph._functions.values())]
    else:
        bodies = [function.definition]  # A Defun.
    return any(node.op in ("PyFunc", "EagerPyFunc") for body in bodies for node in body.node_def)
