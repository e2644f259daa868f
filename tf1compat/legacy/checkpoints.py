"""Restoring RNN variables from a checkpoint that another release wrote.

They were renamed in 1.0 and again in 1.2: "RNN/GRUCell/Gates/Linear/Matrix" became "rnn/gru_cell/gates/weights",
then "rnn/gru_cell/gates/kernel". Their contents kept the same layout.
"""

import functools
import re
from typing import Any, Dict, Iterator, List, Optional, Set

import numpy as np

from tf1compat._tf import tf, v1

_SYNONYMS = {
    **dict.fromkeys(("matrix", "weights", "w0"), "kernel"),
    **dict.fromkeys(("biases", "b"), "bias"),
    "wp0": "projection/kernel",
    "birnn": "bidirectionalrnn",
}
# The scopes that TensorFlow's RNN code opens, and the names that it gives below them, without case or underscores.
_RNN_SCOPE = re.compile(r".*(rnn|cell|wrapper|(rnn|attention)decoder)\d*")
_RNN_NAME = re.compile(r"fw|bw|gates|candidate|linear|bias|w[fio]diag|attention\d*")


def restore_renamed_variables() -> None:
    """Give `Saver.restore` a second try where it would fail. Estimators and supervisors restore through it too."""
    restore = v1.train.Saver.restore

    @functools.wraps(restore)
    def restore_under_any_name(self: Any, sess: Any, save_path: str) -> None:
        try:
            restore(self, sess, save_path)
        except tf.errors.NotFoundError:
            feeds = None if tf.executing_eagerly() else _renaming_feeds(self.saver_def, sess.graph, save_path)
            if not feeds:
                raise
            v1.logging.warning(
                "Restoring RNN variables from %s under the names that another release gave them", save_path
            )
            sess.run(self.saver_def.restore_op_name, {self.saver_def.filename_tensor_name: save_path, **feeds})

    v1.train.Saver.restore = restore_under_any_name


def _renaming_feeds(saver_def: Any, graph: Any, path: str) -> Optional[Dict[Any, Any]]:
    """The stored keys, to feed in place of those that the saver asks for. None if one is not there under any name.

    Feeding leaves the graph alone, which may be finalized by now.
    """
    stored = set(v1.train.NewCheckpointReader(path).get_variable_to_shape_map())
    asked = {op.outputs[0]: tf.make_ndarray(op.get_attr("value")) for op in _key_ops(graph, saver_def.restore_op_name)}
    wanted = {key.decode() for keys in asked.values() for key in keys.flat}
    spare: Dict[str, List[str]] = {}
    for key in stored - wanted:
        spare.setdefault(_in_any_release(key), []).append(key)
    renamed = {key: spare.get(_in_any_release(key), []) for key in wanted - stored}
    if not renamed or any(len(found) != 1 for found in renamed.values()):
        return None
    stored_key = np.vectorize(lambda key: renamed.get(key.decode(), [key])[0], otypes=[object])
    return {tensor: stored_key(keys) for tensor, keys in asked.items()}


def _key_ops(graph: Any, restore_op_name: str) -> Iterator[Any]:
    pending = [graph.get_operation_by_name(restore_op_name)]
    seen: Set[Any] = set()
    while pending:
        op = pending.pop()
        if op not in seen:
            seen.add(op)
            if op.type in ("RestoreV2", "RestoreSlice", "Restore"):
                yield op.inputs[1].op
            pending += [*op.control_inputs, *(tensor.op for tensor in op.inputs)]


def _in_any_release(key: str) -> str:
    """A form that is the same for each name that an RNN variable has had. The program's own names stay exact."""
    parts, in_rnn = [], False
    for part in key.split("/"):
        plain = part.lower().replace("_", "")
        opens_rnn = bool(_RNN_SCOPE.fullmatch(plain))
        in_rnn = in_rnn or opens_rnn
        if not (opens_rnn or (in_rnn and (plain in _SYNONYMS or _RNN_NAME.fullmatch(plain)))):
            parts.append(part)
        elif plain != "linear":
            parts.append(_SYNONYMS.get(plain, plain))
    return "/".join(parts)
