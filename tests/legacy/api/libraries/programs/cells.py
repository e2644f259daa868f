from tests.legacy.api.libraries.helpers import numbers, observe
from tests.oracles.suites import scenario

CELLS = {
    "basic": lambda R: R.BasicRNNCell(2),
    "gru": lambda R: R.GRUCell(2),
    "basic_lstm": lambda R: R.BasicLSTMCell(2, 0.5),
    "flat_state": lambda R: R.BasicLSTMCell(2, state_is_tuple=False),
    "lstm": lambda R: R.LSTMCell(3, use_peepholes=True, cell_clip=0.2, num_proj=2, proj_clip=0.05),
    "sharded": lambda R: R.LSTMCell(2, num_proj=2, num_unit_shards=2),
    "stack": lambda R: R.MultiRNNCell([R.DropoutWrapper(R.GRUCell(2), 1.0, 1.0), R.LSTMCell(2)]),
}


def cells(tf):
    return tf.contrib.rnn if tf.__version__.startswith(("1.0.", "1.1.")) else tf.nn.rnn_cell


def unroll(tf, cell):
    inputs = tf.constant(numbers(2, 3, 3))
    return observe(tf, tf.nn.dynamic_rnn(cell, inputs, sequence_length=[3, 2], dtype=tf.float32, scope="net"))


@scenario("1.15", "1.4", "1.0", "0.12", **CELLS)
def dynamic(tf, case):
    return unroll(tf, case(cells(tf)))


@scenario("1.15", "0.12")
def initial_biases(tf):
    cell = tf.nn.rnn_cell.GRUCell(2)
    cell(tf.ones([1, 2]), cell.zero_state(1, tf.float32))
    return observe(tf, [weight for weight in tf.global_variables() if "bias" in weight.name.lower()], fixed=False)


@scenario("1.15", "1.4", "1.0", "0.12")
def one_cell_in_every_layer(tf):
    """Until 1.0 each layer had weights of its own; from 1.2 on they share."""
    return unroll(tf, cells(tf).MultiRNNCell([cells(tf).BasicLSTMCell(3)] * 2))


@scenario("1.15", "0.12")
def stepped_by_hand(tf):
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.BasicLSTMCell(2)])
    state = cell.zero_state(2, tf.float32)
    with tf.variable_scope("RNN"):
        for step in range(2):
            output, state = cell(tf.constant(numbers(2, 3, phase=step)), state)
            tf.get_variable_scope().reuse_variables()
    return observe(tf, [output, state])


@scenario("1.0", "0.12")
def projections(tf):
    R = cells(tf)
    cell = R.EmbeddingWrapper(R.OutputProjectionWrapper(R.InputProjectionWrapper(R.GRUCell(2), 3), 4), 5, 2)
    return observe(tf, cell(tf.constant([[1], [4]]), cell.zero_state(2, tf.float32)))


@scenario("0.12")
def linear_0x(tf):
    return observe(tf, tf.nn.rnn_cell._linear([tf.constant(numbers(2, 3)), tf.ones([2, 1])], 2, True, 1.0, "map"))


@scenario()
def wrappers(tf):
    R = tf.nn.rnn_cell
    cell = R.DeviceWrapper(R.ResidualWrapper(R.GRUCell(3)), "/cpu:0")
    return unroll(tf, R.DropoutWrapper(cell, 0.7, 0.8, 0.9, True, 3, tf.float32, seed=4))


@scenario("0.12")
def dropout_seed_by_position(tf):
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.GRUCell(4), 1.0, 0.5, 7)
    return observe(tf, cell(tf.constant(numbers(2, 3)), cell.zero_state(2, tf.float32)))


@scenario()
def static_both_ways(tf):
    inputs = tf.unstack(tf.constant(numbers(3, 2, 2)))
    cells = tf.nn.rnn_cell.LSTMCell(2), tf.nn.rnn_cell.GRUCell(2)
    return observe(tf, tf.nn.static_bidirectional_rnn(*cells, inputs, dtype=tf.float32))


@scenario("1.15", "1.4")
def own_cell(tf):
    class Sum(tf.nn.rnn_cell.RNNCell):
        state_size = output_size = 3

        def call(self, inputs, state):
            state = state + inputs * tf.get_variable("gain", [3])
            return state, state

    return unroll(tf, Sum())


@scenario("1.15", "0.12")
def own_cell_of_the_early_kind(tf):
    """It overrides `__call__` and never calls its base's `__init__`."""

    class Sum(tf.nn.rnn_cell.RNNCell):
        state_size = output_size = 3

        def __init__(self, inner):
            self._inner, self._seen = inner, []

        def __call__(self, inputs, state, scope=None):
            return self._inner(inputs * tf.get_variable("gain", [3]), state)

    return unroll(tf, tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.DropoutWrapper(Sum(tf.nn.rnn_cell.GRUCell(3)))]))


@scenario(**{name: name for name in ("SimpleRNNCell", "GRUCell", "LSTMCell")})
def keras_cell(tf, case):
    cell = getattr(tf.keras.layers, case)(2)
    return [unroll(tf, cell), observe(tf, tf.nn.static_rnn(cell, [tf.ones([1, 3])] * 2, dtype=tf.float32))]
