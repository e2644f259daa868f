"""Reading batches of examples from files, through queues."""

from typing import Any, Dict, List, Optional, Sequence, Union

from tf1compat.aliases import Function, Nested, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature


def read_batch_examples(
    file_pattern: Union[str, Sequence[str]],
    batch_size: TensorLike,
    reader: Function,
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    num_threads: int = 1,
    read_batch_size: int = 1,
    parse_fn: Optional[Function] = None,
    name: Optional[str] = None,
    seed: Optional[int] = None,
) -> Nested:
    def read(names: object) -> Nested:
        records = reader().read_up_to(names, read_batch_size)[1] if read_batch_size > 1 else reader().read(names)[1]
        parsed = parse_fn(records) if parse_fn else records
        return parsed if isinstance(parsed, dict) else [parsed]

    files = _matching_files(file_pattern)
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


def read_batch_features(*args: Any, **kwargs: Any) -> Dict[str, Tensor]:
    """Read and parse batches. They are parsed on demand, so the options of their second queue have no effect."""
    options = OldSignature(
        "file_pattern batch_size features reader randomize_input num_epochs queue_capacity feature_queue_capacity "
        "reader_num_threads num_enqueue_threads parse_fn name read_batch_size",
        renamed={"reader_num_threads": "num_threads"},
        ignored="feature_queue_capacity num_enqueue_threads",
    ).keywords(args, kwargs)
    features = options.pop("features")
    options["read_batch_size"] = options.get("read_batch_size") or options["batch_size"]
    return tf1.parse_example(read_batch_examples(**options), features)


def read_batch_record_features(*args: Any, **kwargs: Any) -> Dict[str, Tensor]:
    signature = OldSignature("_ _ _ randomize_input num_epochs queue_capacity reader_num_threads name")
    return signature(read_batch_features, *args, reader=tf1.TFRecordReader, **kwargs)


def _matching_files(file_pattern: Union[str, Sequence[str]]) -> List[str]:
    files = [file for pattern in tf1.nest.flatten(file_pattern) for file in sorted(tf1.gfile.Glob(pattern))]
    if not files:
        raise ValueError(f"No files match {file_pattern}.")
    return files
