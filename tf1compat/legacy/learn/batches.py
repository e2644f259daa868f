"""Reading batches of examples from files, through queues."""

from typing import Any, Callable, Dict, List, Optional

from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature

__all__ = ["read_batch_examples", "read_batch_features", "read_batch_record_features"]


def read_batch_examples(
    file_pattern: Any,
    batch_size: Any,
    reader: Callable[[], Any],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    num_threads: int = 1,
    read_batch_size: int = 1,
    parse_fn: Optional[Callable[[Any], Any]] = None,
    name: Optional[str] = None,
    seed: Optional[int] = None,
) -> Any:
    def read(names: Any) -> Any:
        records = reader().read_up_to(names, read_batch_size)[1] if read_batch_size > 1 else reader().read(names)[1]
        parsed = parse_fn(records) if parse_fn else records
        return parsed if isinstance(parsed, dict) else [parsed]

    files = _matching(file_pattern)
    with tf1.name_scope(name, "read_batch_examples"):
        names = tf1.train.string_input_producer(files, num_epochs, randomize_input, seed)
        sources = [read(names) for _ in range(num_threads)]
        options = {"enqueue_many": read_batch_size > 1, "allow_smaller_final_batch": num_epochs is not None}
        if not randomize_input:
            return tf1.train.batch_join(sources, batch_size, queue_capacity, **options)
        if tf1.is_tensor(batch_size):
            kept = int(queue_capacity * 0.4)
        else:
            kept = max(queue_capacity - 3 * batch_size, batch_size)
        return tf1.train.shuffle_batch_join(sources, batch_size, queue_capacity, kept, seed, **options)


def read_batch_features(
    file_pattern: Any,
    batch_size: Any,
    features: Dict[str, Any],
    reader: Callable[[], Any],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    feature_queue_capacity: int = 100,
    reader_num_threads: int = 1,
    num_enqueue_threads: int = 2,
    parse_fn: Optional[Callable[[Any], Any]] = None,
    name: Optional[str] = None,
    read_batch_size: Optional[int] = None,
) -> Dict[str, Any]:
    """Batches are parsed as they are asked for, so the options of the queue of parsed batches have no effect."""
    examples = read_batch_examples(
        file_pattern,
        batch_size,
        reader,
        randomize_input,
        num_epochs,
        queue_capacity,
        reader_num_threads,
        read_batch_size or batch_size,
        parse_fn,
        name,
    )
    return tf1.parse_example(examples, features)


def read_batch_record_features(
    file_pattern: Any, batch_size: Any, features: Dict[str, Any], *arguments: Any, **options: Any
) -> Dict[str, Any]:
    later = OldSignature("randomize_input num_epochs queue_capacity reader_num_threads name").keywords(
        arguments, options
    )
    return read_batch_features(file_pattern, batch_size, features, tf1.TFRecordReader, **later)


def _matching(file_pattern: Any) -> List[str]:
    files = [file for pattern in tf1.nest.flatten(file_pattern) for file in sorted(tf1.gfile.Glob(pattern))]
    if not files:
        raise ValueError(f"No files match {file_pattern}.")
    return files
