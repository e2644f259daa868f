"""Restoring RNN variables from a checkpoint that another release wrote.

They were renamed in 1.0 and again in 1.2: "RNN/GRUCell/Gates/Linear/Matrix" became "rnn/gru_cell/gates/weights",
then "rnn/gru_cell/gates/kernel". Their contents kept the same layout.
"""

import re
from typing import Dict, List, Optional

import numpy as np

from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Function, Graph, Session, Tensor
from tf1compat.session.walks import ancestors

_SYNONYMS = {
    **dict.fromkeys(("matrix", "weights", "w0"), "kernel"),
    **dict.fromkeys(("biases", "b"), "bias"),
    "wp0": "projection/kernel",
    "birnn": "bidirectionalrnn",
}
# The scopes that TensorFlow's RNN code opens, and the names that it gives below them, without case or underscores.
_RNN_SCOPE = re.compile(r".*(rnn|cell|wrapper|(rnn|attention)decoder)\d*")
_RNN_NAME = re.compile(r"fw|bw|gates|candidate|linear|bias|w[fio]diag|attention\d*")


@swapping.wraps_attribute(v1.train.Saver, "restore", when="a checkpoint lacks a variable, which is an error otherwise")
def restore_under_any_name(original: Function, self: v1.train.Saver, sess: Session, save_path: str) -> None:
    """RNN variables were renamed in 1.0 and 1.2, so their other names are tried. Estimators restore through it too."""
    try:
        original(self, sess, save_path)
    except tf.errors.NotFoundError:
        feeds = None if tf.executing_eagerly() else _renaming_feeds(self.saver_def, sess.graph, save_path)
        if not feeds:
            raise
        v1.logging.warning("Restoring RNN variables from %s under the names that another release gave them", save_path)
        sess.run(self.saver_def.restore_op_name, {self.saver_def.filename_tensor_name: save_path, **feeds})


def _renaming_feeds(saver_def: v1.train.SaverDef, graph: Graph, path: str) -> Optional[Dict[Tensor, np.ndarray]]:
    """Return the stored keys, to feed in place of those that the saver asks for, or None if one is missing.

    Feeding leaves the graph alone, which may be finalized by now.
    """
    stored = set(v1.train.NewCheckpointReader(path).get_variable_to_shape_map())
    restoring = ancestors([graph.get_operation_by_name(saver_def.restore_op_name)])
    key_constants = [op.inputs[1] for op in restoring if op.type in ("RestoreV2", "RestoreSlice", "Restore")]
    asked = {tensor: tf.make_ndarray(tensor.op.get_attr("value")) for tensor in key_constants}
    wanted = {key.decode() for keys in asked.values() for key in keys.flat}
    spare: Dict[str, List[str]] = {}
    for key in stored - wanted:
        spare.setdefault(_in_any_release(key), []).append(key)
    renamed = {key: spare.get(_in_any_release(key), []) for key in wanted - stored}
    if not renamed or any(len(found) != 1 for found in renamed.values()):
        return None
    stored_key = np.vectorize(lambda key: renamed.get(key.decode(), [key])[0], otypes=[object])
    return {tensor: stored_key(keys) for tensor, keys in asked.items()}


def _in_any_release(key: str) -> str:
    """Return a form that is the same for each name that an RNN variable has had. The program's names stay exact."""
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
