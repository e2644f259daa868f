"""Modules and names that old releases had at another path, and that need no code of ours."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        names={
            "graph_util.set_cpu0": "tf.python.framework.graph_util.set_cpu0",
            "models.rnn.linear.linear": "tf.nn.seq2seq.linear",
            "models.rnn.rnn": "tf.python.ops.rnn",
            "models.rnn.rnn_cell": "tf.nn.rnn_cell",
            "models.rnn.seq2seq": "tf.nn.seq2seq",
            "platform": "tf.python.platform",
            "python.client.graph_util": "tf.python.framework.graph_util",
            "python.framework.types": "tf.python.framework.dtypes",
            "python.ops.common_shapes": "tf.python.framework.common_shapes",
            "python.ops.constant_op": "tf.python.framework.constant_op",
            "python.ops.op_def_library": "tf.python.framework.op_def_library",
            "python.ops.variable_scope._VariableScope": "tf.python.ops.variable_scope.VariableScope",
            "python.platform.default._app": "tf.python.platform.app",
            "python.platform.default._flags": "tf.python.platform.flags",
            "python.platform.default._gfile": "tf.python.platform.gfile",
            "python.platform.logging": "tf.python.platform.tf_logging",
            "resources": "tf.python.ops.resources",
            "sdca.sdca_fprint": "tf.train.sdca_fprint",
            "sdca.sdca_optimizer": "tf.train.sdca_optimizer",
            "sdca.sdca_shrink_l1": "tf.train.sdca_shrink_l1",
            "test.test_util": "tf.python.framework.test_util",
        },
        on_tf1=True,
    )
)
