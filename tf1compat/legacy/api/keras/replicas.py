"""`tf.keras.utils.multi_gpu_model`."""

from typing import Any, Sequence, Union

from tf1compat._tf import tf, v1
from tf1compat._tf.v2.keras import keras_v1, layers
from tf1compat.aliases import Tensor


def multi_gpu_model(
    model: Any, gpus: Union[int, Sequence[int]], cpu_merge: bool = True, cpu_relocation: bool = False
) -> Any:
    """Return a model that runs `model` on a share of each batch on each GPU, and joins the results."""
    numbers = list(range(gpus) if isinstance(gpus, int) else gpus)
    devices = [device.name for device in keras_v1.backend.get_session().list_devices()]
    present = [number for number in numbers if any(name.endswith(f":GPU:{number}") for name in devices)]
    if len(numbers) < 2 or present != numbers:
        raise ValueError(f"multi_gpu_model needs at least two GPUs. Of those asked for, {numbers}, there are {present}")
    if cpu_relocation:
        with v1.device("/cpu:0"):
            model = keras_v1.models.clone_model(model)
    results = []
    for index, number in enumerate(numbers):
        with v1.device(f"/gpu:{number}"), v1.name_scope(f"replica_{number}"):
            arguments = {"index": index, "count": len(numbers)}
            shares = [layers.Lambda(_share, arguments=arguments)(batch) for batch in model.inputs]
            results.append(tf.nest.flatten(model(shares)))
    # A layer that gives several outputs has its name on each.
    given = model.output_names
    names = [name if given.count(name) == 1 else f"{name}_{given[: i + 1].count(name)}" for i, name in enumerate(given)]
    with v1.device("/cpu:0" if cpu_merge else f"/gpu:{numbers[0]}"):
        outputs = [layers.concatenate(list(parts), axis=0, name=name) for name, parts in zip(names, zip(*results))]
        return keras_v1.Model(model.inputs, outputs)


def _share(batch: Tensor, index: int, count: int) -> Tensor:
    """Return one of `count` equal parts of a batch. The last also gets the rows that are left over."""
    size = tf.shape(batch)[0] // count
    return batch[index * size : (index + 1) * size if index < count - 1 else None]
