"""The changes that any plan needs, in the order in which they are tried."""

from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.prepare import idioms, pipelines, properties

_PASSES = (
    properties.build_lazy_properties,
    idioms.split_parallel_assignments,
    idioms.split_chained_assignments,
    idioms.join_loops_over_runs,
    idioms.look_up_names,
    idioms.spell_out_loads,
    idioms.spell_out_keywords,
    idioms.make_what_supervisors_made,
    pipelines.dequeue_slices,
    pipelines.extract_example_readers,
    pipelines.extract_fed_datasets,
    pipelines.return_datasets,
)


def simplify(analysis: Analysis) -> bool:
    """Make the changes of the first pass that finds any, after which the program must be analysed again."""
    return any(change(analysis).apply() for change in _PASSES)
