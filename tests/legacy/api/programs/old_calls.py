"""Calls in the forms of 0.12, and their results."""

import re

import numpy as np

A = np.array([[2.0, 0.5, -1.0, 0.25], [0.5, -3.0, 1.5, 4.0]], "float32")
B = np.array([[0.0, 0.0, 1.0, 0.0], [0.25, 0.75, 0.0, 0.0]], "float32")
IMAGE = np.arange(12, dtype="float32").reshape(1, 2, 2, 3)
CLASSES = np.array([[1], [0]], "int64")
SAMPLED = ([2], [[0.5], [0.25]], [0.125])
WEIGHTS = np.linspace(-1, 1, 12, dtype="float32").reshape(3, 4)


def sparse(tf):
    return tf.SparseTensor(indices=[[0, 0], [0, 1], [1, 0]], values=[1, 0, 2], shape=[2, 2])


def sampled(tf, loss, *args, **kwargs):
    return loss(
        tf.constant(WEIGHTS), tf.ones([3]), *args, num_sampled=1, num_classes=3, sampled_values=SAMPLED, **kwargs
    )


def in_scope(tf, build):
    with tf.name_scope("tower"):
        return build()


def merged(tf):
    tf.scalar_summary("kept", 1.0)
    tf.scalar_summary("apart", 2.0, collections=["other"])
    return tf.merge_all_summaries()


def through_array(tf):
    array = tf.TensorArray(tf.float32, 2).unpack(A)
    return array.pack()


def recurrent(tf, run):
    """The output, and the scopes of the variables above the cell's own."""
    with tf.variable_scope("model", initializer=tf.constant_initializer(0.25)):
        outputs = run(tf.nn.rnn_cell.BasicRNNCell(2), tf.nn.rnn_cell.BasicRNNCell(2), [A, B, A + B])
    scopes = {re.split("/basic_?rnn", variable.name, flags=re.I)[0] for variable in tf.global_variables()}
    return outputs, tf.constant(sorted(scopes))


def trained_under_reuse(tf):
    weight = tf.get_variable("w", initializer=2.0)
    tf.get_variable_scope().reuse_variables()
    step = tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.square(weight))
    tf.train.ExponentialMovingAverage(0.5).apply([weight])
    with tf.control_dependencies([step]):
        return tf.assign_add(weight, 0.0), tf.constant([variable.name for variable in tf.global_variables()])


def variable_by_position(tf):
    tf.Variable(0, False, ["mine"], True, None, "counter")
    return tf.constant([variable.name for variable in tf.get_collection("mine") + tf.global_variables()])


def steps(tf, arrays):
    return [tf.constant(array) for array in arrays]


# These mean the same whichever version is emulated.
UNAMBIGUOUS = {
    "concat": lambda tf: tf.concat(1, [A, B]),
    "concat, keywords": lambda tf: tf.concat(concat_dim=0, values=[A, B], name="joined"),
    "concat, values by keyword": lambda tf: tf.concat(1, values=(A, B)),
    "concat, tensor axis": lambda tf: tf.concat(tf.rank(A) - 1, [A, B]),
    "concat, NumPy axis": lambda tf: tf.concat(np.int32(0), [[1], [2, 3]]),
    "concat, one tensor": lambda tf: tf.concat(0, tf.constant(A)),
    "concat_v2": lambda tf: tf.concat_v2([A, B], 1),
    "split": lambda tf: tf.split(1, 2, A),
    "split, keywords": lambda tf: tf.split(split_dim=0, num_split=2, value=A),
    "split, value by keyword": lambda tf: tf.split(1, 4, value=A, name="columns"),
    "split, tensor axis": lambda tf: tf.split(tf.constant(1), 2, A),
    "split_v": lambda tf: tf.split_v(A, [1, 3], 1),
    "pack": lambda tf: tf.pack([tf.constant(A), B], 1),
    "unpack": lambda tf: tf.unpack(A, axis=1),
    "reverse": lambda tf: tf.reverse(A, [False, True]),
    "reverse, first axis": lambda tf: tf.reverse(A, dims=[True, False]),
    "reverse, tensor mask": lambda tf: tf.reverse(A, tf.constant([True, True])),
    "mul": lambda tf: tf.mul(A, 2),
    "sub": lambda tf: tf.sub(A, B),
    "neg": lambda tf: tf.neg(A),
    "select": lambda tf: tf.select(A > B, t=A, e=B),
    "select rows": lambda tf: tf.select([True, False], A, B),
    "complex_abs": lambda tf: tf.complex_abs(tf.complex(A, B)),
    "batch_matmul": lambda tf: tf.batch_matmul(A[None], B[None], adj_y=True),
    "gradients": lambda tf: (lambda x: tf.gradients(tf.mul(tf.reverse(x, [True, False]), tf.sub(B, x)), x))(
        tf.constant(A)
    ),
    "zeros_initializer": lambda tf: tf.zeros_initializer([2], tf.int32),
    "zeros_initializer, uncalled": lambda tf: tf.get_variable("v", [2], initializer=tf.zeros_initializer),
    "convert_to_tensor": lambda tf: tf.assign(tf.convert_to_tensor(tf.Variable(1.0), as_ref=True), 3.0),
    "Variable, by position": variable_by_position,
    "slots under reuse": trained_under_reuse,
    "SparseTensor": lambda tf: tf.sparse_tensor_to_dense(sparse(tf)),
    "SparseTensorValue": lambda tf: tf.constant(tf.SparseTensorValue([[0]], [1], shape=[3]).shape),
    "sparse_split": lambda tf: [tf.sparse_tensor_to_dense(part) for part in tf.sparse_split(0, 2, sparse(tf))],
    "TensorArray": through_array,
    "softmax entropy": lambda tf: tf.nn.softmax_cross_entropy_with_logits(tf.constant(A), tf.constant(B)),
    "softmax entropy, mixed": lambda tf: tf.nn.softmax_cross_entropy_with_logits(tf.constant(A), labels=tf.constant(B)),
    "softmax entropy, dim": lambda tf: tf.nn.softmax_cross_entropy_with_logits(tf.constant(A.T), tf.constant(B.T), 0),
    "sparse entropy": lambda tf: tf.nn.sparse_softmax_cross_entropy_with_logits(A, [2, 1]),
    "sigmoid entropy": lambda tf: tf.nn.sigmoid_cross_entropy_with_logits(A, B),
    "sigmoid entropy, targets": lambda tf: tf.nn.sigmoid_cross_entropy_with_logits(logits=A, targets=B),
    "weighted entropy, mixed": lambda tf: tf.nn.weighted_cross_entropy_with_logits(A, targets=B, pos_weight=3.0),
    "nce_loss": lambda tf: sampled(tf, tf.nn.nce_loss, tf.constant(A), tf.constant(CLASSES)),
    "nce_loss, mixed": lambda tf: sampled(tf, tf.nn.nce_loss, tf.constant(A), labels=tf.constant(CLASSES)),
    "sampled_softmax_loss": lambda tf: sampled(tf, tf.nn.sampled_softmax_loss, tf.constant(A), tf.constant(CLASSES)),
    "ctc_loss": lambda tf: tf.nn.ctc_loss(tf.constant(np.stack([A, B, A], 1)), sparse(tf), [3, 3], False, True, False),
    "scalar_summary": lambda tf: in_scope(tf, lambda: tf.scalar_summary("a loss", 0.5)),
    "scalar_summary, several": lambda tf: tf.scalar_summary(["a", "b"], [1.0, 2.0]),
    "histogram_summary": lambda tf: tf.histogram_summary("weights", A),
    "image_summary": lambda tf: tf.image_summary("input", IMAGE, max_images=1),
    "audio_summary": lambda tf: tf.audio_summary("sound", B, 8000),
    "merge_all_summaries": merged,
    "rnn": lambda tf: recurrent(tf, lambda cell, _, xs: tf.nn.rnn(cell, steps(tf, xs), None, tf.float32, [3, 1])),
    "bidirectional_rnn": lambda tf: recurrent(
        tf, lambda fw, bw, xs: tf.nn.bidirectional_rnn(fw, bw, steps(tf, xs), dtype=tf.float32)
    ),
    "bidirectional_rnn, lengths": lambda tf: recurrent(
        tf, lambda fw, bw, xs: tf.nn.bidirectional_rnn(fw, bw, steps(tf, xs), None, None, tf.float32, [3, 2])
    ),
}

# 1.x takes these too, and reads them differently.
AMBIGUOUS = {
    "weighted entropy": lambda tf: tf.nn.weighted_cross_entropy_with_logits(A, B, 3.0),
    "log_poisson_loss": lambda tf: tf.nn.log_poisson_loss(A, B),
    "nce_loss, float labels": lambda tf: sampled(tf, tf.nn.nce_loss, tf.constant(A), tf.constant(CLASSES, tf.float32)),
    "name by position": lambda tf: tf.cond(tf.constant(True), lambda: tf.ones([]), lambda: tf.zeros([]), "choice"),
    "moving average's name": lambda tf: tf.constant(
        tf.train.ExponentialMovingAverage(0.5, None, "Shadow").average_name(tf.Variable(1.0, name="v"))
    ),
    "dynamic_rnn": lambda tf: recurrent(
        tf, lambda cell, _, xs: tf.nn.dynamic_rnn(cell, tf.constant(np.stack(xs, 1)), dtype=tf.float32)
    ),
    "bidirectional_dynamic_rnn": lambda tf: recurrent(
        tf, lambda fw, bw, xs: tf.nn.bidirectional_dynamic_rnn(fw, bw, tf.pack(xs, 1), [3, 2], dtype=tf.float32)
    ),
}

# The results of these must also come from an op of the same name.
NAMED = (
    *("concat", "concat, keywords", "concat_v2", "split", "split, value by keyword", "split_v", "pack", "unpack"),
    *("reverse", "mul", "sub", "neg", "select", "complex_abs", "batch_matmul", "name by position"),
    *("scalar_summary", "histogram_summary", "image_summary", "audio_summary", "merge_all_summaries"),
)


def leaves(value):
    return [leaf for part in value for leaf in leaves(part)] if isinstance(value, (list, tuple)) else [value]


def plain(tf, tensor, value):
    if getattr(tensor, "op", None) is not None and "Summary" in tensor.op.type:
        entries = tf.Summary.FromString(value).value
        return ["%s %g %g" % (entry.tag, entry.simple_value, entry.histo.sum) for entry in entries]
    return np.asarray(value).astype(str if tensor.dtype == tf.string else float).tolist()


def outcome(tf, name):
    """Build the call in the default graph, and return its values and the name of its op."""
    tensors = leaves({**UNAMBIGUOUS, **AMBIGUOUS}[name](tf))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        values = [plain(tf, *pair) for pair in zip(tensors, sess.run(tensors))]
    return {"values": values, "op": tensors[0].op.name if name in NAMED else None}
