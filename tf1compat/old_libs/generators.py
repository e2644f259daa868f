"""The helper that `source.rewriting.generators` puts around a generator expression."""

from typing import Iterator


def until_stop_iteration(generator: Iterator[object]) -> Iterator[object]:
    """Yield from a generator expression, and end where a StopIteration is raised in it."""
    try:
        yield from generator
    except RuntimeError as error:
        from_deeper_frame = error.__traceback__ is not None and error.__traceback__.tb_next is not None
        if from_deeper_frame or not isinstance(error.__cause__, StopIteration):
            raise
