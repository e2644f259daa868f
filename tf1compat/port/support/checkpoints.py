"""Checkpoints by variable name, which may also be those that TensorFlow 1 wrote."""

import collections
import contextlib
import json
import math
import os
import re

import keras
import tensorflow as tf

from tf1compat.port.support.scopes import tracked_so_far
from tf1compat.port.support.variables import held_by, name_of, tf_variable, variables_of

_SUFFIX = "/.ATTRIBUTES/VARIABLE_VALUE"
# Keras and slim have other names for the same weights.
_SAME_WEIGHTS = {"weights": "kernel", "biases": "bias"}


def _numbered_parts(name):
    parts = [part for part in re.split(r"[/.]", name.partition(":")[0]) if part != "slim"]
    return [re.fullmatch(r"(.*?)(?:_(\d+))?", part).groups("0") for part in parts]


def match_names(variables, names):
    """Return for each variable the one of `names` that stands for it, or None.

    TensorFlow 1 and Keras number repeated names differently, so those that differ only in such numbers are paired in
    order.
    """

    def groups(named):
        found = collections.defaultdict(list)
        for item, name in sorted(named, key=lambda pair: [int(number) for _, number in _numbered_parts(pair[1])]):
            found[tuple(_SAME_WEIGHTS.get(base, base) for base, _ in _numbered_parts(name))].append((item, name))
        return found

    old, matches = groups((name, name) for name in names), [None] * len(variables)
    for stem, members in groups((index, name_of(variable)[:-2]) for index, variable in enumerate(variables)).items():
        candidates = [name for name, _ in old[stem]]
        is_exact = len({name for _, name in members} & set(candidates)) == len(members)
        for rank, (index, name) in enumerate(members):
            matches[index] = name if is_exact else candidates[rank] if rank < len(candidates) else None
    return matches


def _keys_by_name(reader):
    keys = [key for key in reader.get_variable_to_shape_map() if not key.startswith("_CHECKPOINTABLE")]
    return {key.replace(_SUFFIX, "").replace(".S", "/").replace("..", "."): key for key in keys}


def _slots(optimizer, variable):
    if hasattr(optimizer, "slots_of"):
        return optimizer.slots_of(variable)
    index = [id(tf_variable(trained)) for trained in optimizer._trainable_variables].index(id(tf_variable(variable)))
    return [
        slots[index] for slots in (getattr(optimizer, name, None) for name in ("_momentums", "_velocities")) if slots
    ]


def _trains(optimizer, variable):
    if hasattr(optimizer, "slots_of"):
        return tf_variable(variable).ref() in optimizer.slots
    return any(tf_variable(trained) is tf_variable(variable) for trained in optimizer._trainable_variables)


class Saver:
    """Saves and restores the variables and the optimizers that `holders` have when it is called."""

    holds_no_variables = True

    def __init__(self, *holders, max_to_keep=5):
        self._holders, self._max_to_keep, self.last_checkpoints = holders, max_to_keep, []

    def _named(self):
        if len(self._holders) == 1 and isinstance(self._holders[0], dict):
            return dict(self._holders[0])
        named, counts = {}, collections.Counter()
        for variable in variables_of(*self._holders):
            name = name_of(variable)[:-2]
            named[f"{name}_{counts[name]}" if counts[name] else name] = variable
            counts[name] += 1
        return named

    def save(self, save_path, global_step=None):
        path = os.fspath(save_path) if global_step is None else f"{save_path}-{int(global_step)}"
        named = self._named()
        saved = dict(named)
        for number, optimizer in enumerate(held_by(self._holders, keras.optimizers.Optimizer)):
            saved[f"optimizer{number}/iterations"] = optimizer.iterations
            for name, variable in named.items():
                for index, slot in enumerate(_slots(optimizer, variable) if _trains(optimizer, variable) else ()):
                    saved[f"{name}/optimizer{number}/slot{index}"] = slot
        checkpoint = tf.train.Checkpoint()
        for name, variable in saved.items():
            setattr(checkpoint, name, tf_variable(variable))
        checkpoint.write(path)
        self._remember(path)
        return path

    def _remember(self, path):
        self.last_checkpoints = [*(other for other in self.last_checkpoints if other != path), path]
        while self._max_to_keep and len(self.last_checkpoints) > self._max_to_keep:
            oldest = self.last_checkpoints.pop(0)
            for suffix in (".index", ".data-00000-of-00001"):
                with contextlib.suppress(FileNotFoundError):
                    os.remove(oldest + suffix)
        folder = os.path.dirname(path) or "."
        relative = [json.dumps(os.path.relpath(other, folder), ensure_ascii=False) for other in self.last_checkpoints]
        lines = [
            f"model_checkpoint_path: {relative[-1]}",
            *(f"all_model_checkpoint_paths: {name}" for name in relative),
        ]
        with open(os.path.join(folder, "checkpoint.tmp"), "w", encoding="utf-8") as state:
            state.write("\n".join(lines) + "\n")
        os.replace(state.name, os.path.join(folder, "checkpoint"))

    def restore(self, save_path):
        if save_path is None:
            raise ValueError("There is no checkpoint to restore.")
        reader = tf.train.load_checkpoint(save_path)
        keys = _keys_by_name(reader)
        named = self._named()
        is_explicit = len(self._holders) == 1 and isinstance(self._holders[0], dict)
        names = list(named) if is_explicit or keys.keys() >= named.keys() else match_names(list(named.values()), keys)
        missing = [own for own, name in zip(named, names) if name not in keys]
        if missing:
            raise tf.errors.NotFoundError(None, None, f"{save_path} has no {', '.join(missing)}")
        pairs = list(zip(names, named.values()))
        self.restored = [tf_variable(variable) for variable in named.values()]
        for name, variable in pairs:
            variable.assign(reader.get_tensor(keys[name]))
        optimizers = held_by(self._holders, keras.optimizers.Optimizer)
        for number, optimizer in enumerate(optimizers):
            rank = sum(type(other).__name__ == type(optimizer).__name__ for other in optimizers[:number])
            _restore_optimizer(optimizer, number, rank, pairs, keys, reader)


def _restore_optimizer(optimizer, number, rank, pairs, keys, reader):
    """Restore the `number`th optimizer, which is the `rank`th of its class."""
    label, count = type(optimizer).__name__, len(getattr(optimizer, "starts", (0, 0)))

    def numbered(name, index):
        return f"{name}_{index}" if index else name

    def slot_names(name):
        if f"optimizer{number}/iterations" in keys:
            return [f"{name}/optimizer{number}/slot{index}" for index in range(count)]
        first = rank * count if numbered(f"{name}/{label}", rank * count) in keys else 0
        return [numbered(f"{name}/{label}", first + index) for index in range(count)]

    trained = [(slot_names(name), variable) for name, variable in pairs if count and slot_names(name)[0] in keys]
    if trained and not optimizer.built and not hasattr(optimizer, "slots_of"):
        optimizer.build([variable for _, variable in trained])
    for names, variable in trained:
        if hasattr(optimizer, "slots_of") or _trains(optimizer, variable):
            for name, slot in zip(names, _slots(optimizer, variable)):
                slot.assign(reader.get_tensor(keys[name]))
    powers = sorted(
        (name for name in keys if re.search(r"beta2_power(_\d+)?$", name)), key=lambda name: (len(name), name)
    )
    if f"optimizer{number}/iterations" in keys:
        optimizer.iterations.assign(reader.get_tensor(keys[f"optimizer{number}/iterations"]))
    elif label == "Adam" and rank < len(powers):
        power = max(float(reader.get_tensor(keys[powers[rank]])), 1e-45)
        optimizer.iterations.assign(round(math.log(power) / math.log(optimizer.beta_2)) - 1)


def init_from_checkpoint(ckpt_dir_or_file, assignment_map):
    """Set variables from a checkpoint. The map leads from its names or scopes to variables, names or scopes."""
    reader = tf.train.load_checkpoint(ckpt_dir_or_file)
    keys = _keys_by_name(reader)
    known = {name_of(variable)[:-2]: variable for variable in variables_of(tracked_so_far())}
    with tf.init_scope():
        for source, target in assignment_map.items():
            if not isinstance(target, str):
                pairs = [(source, target)]
            elif target in known:
                pairs = [(source, known[target])]
            else:
                start = target.lstrip("/")
                pairs = [
                    (source.lstrip("/") + name[len(start) :], known[name]) for name in known if name.startswith(start)
                ]
            for name, variable in pairs:
                # A model function is traced again for each mode, when the variable may have been trained.
                if not getattr(variable, "is_initialized_from_checkpoint", False):
                    variable.assign(reader.get_tensor(keys[name]))
                    variable.is_initialized_from_checkpoint = True


def list_variables(ckpt_dir_or_file):
    reader = tf.train.load_checkpoint(ckpt_dir_or_file)
    shapes = reader.get_variable_to_shape_map()
    return sorted((name, shapes[key]) for name, key in _keys_by_name(reader).items())


def checkpoint_exists(checkpoint_prefix):
    return tf.io.gfile.exists(f"{checkpoint_prefix}.index")
