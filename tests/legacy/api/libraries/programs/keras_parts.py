import numpy as np

from tests.legacy.api.libraries.helpers import numbers, observe
from tests.oracles.suites import scenario

SEQUENCE, IMAGE = (2, 3, 2), (1, 3, 3, 2)
LAYERS = {
    "dense": (SEQUENCE, lambda L: L.Dense(2, "softmax", activity_regularizer="l2")),
    "conv_by_position": (IMAGE, lambda L: L.Conv2D(2, 2, 1, "same", None, 1, "selu")),
    "causal": (SEQUENCE, lambda L: L.Conv1D(2, 2, padding="causal")),
    "depthwise": (IMAGE, lambda L: L.DepthwiseConv2D(2, (1, 1), "valid", 2, None, "relu")),
    "transposed": (IMAGE, lambda L: L.Conv2DTranspose(1, 2, 2)),
    "local": (SEQUENCE, lambda L: L.LocallyConnected1D(2, 2)),
    "upsampling": (IMAGE, lambda L: L.UpSampling2D(interpolation="bilinear")),
    "batch_norm": (IMAGE, lambda L: L.BatchNormalization()),
    "layer_norm": (SEQUENCE, lambda L: L.LayerNormalization()),
    "prelu": (SEQUENCE, lambda L: L.PReLU()),
    "softmax": (SEQUENCE, lambda L: L.Softmax(1)),
    "simple_rnn": (SEQUENCE, lambda L: L.SimpleRNN(2)),
    "gru": (SEQUENCE, lambda L: L.GRU(2, return_sequences=True)),
    "lstm": (SEQUENCE, lambda L: L.LSTM(2, return_state=True)),
    "stacked": (SEQUENCE, lambda L: L.RNN([L.LSTMCell(2), L.GRUCell(2)])),
    "bidirectional": (SEQUENCE, lambda L: L.Bidirectional(L.LSTM(2))),
    "conv_lstm": ((1, 2, 2, 2, 1), lambda L: L.ConvLSTM2D(1, 2)),
    "time_distributed": (SEQUENCE, lambda L: L.TimeDistributed(L.Dense(2))),
    "embedding": (SEQUENCE, lambda L: lambda x: L.Embedding(3, 2).apply(x + 1.5)),
    "dot": (SEQUENCE, lambda L: lambda x: L.Dot(1, normalize=True)([x, x + 1])),
    "attention": (SEQUENCE, lambda L: lambda x: L.Attention(use_scale=True, causal=True)([x, x + 1])),
    "additive": (SEQUENCE, lambda L: lambda x: L.AdditiveAttention()([x, x + 1])),
    "dropout": (SEQUENCE, lambda L: lambda x: L.SpatialDropout1D(0.5, seed=2)(x, training=True)),
    "alpha_dropout": (SEQUENCE, lambda L: lambda x: L.AlphaDropout(0.5, seed=2)(x, training=True)),
}


@scenario(**LAYERS)
def layer(tf, case):
    shape, make = case
    return observe(tf, make(tf.keras.layers)(tf.constant(numbers(*shape))))


@scenario()
def lambda_with_variables(tf):
    layer = tf.keras.layers.Lambda(lambda x, by: tf.layers.dense(x, 2, name="inner") * by, arguments={"by": 3})
    return [observe(tf, layer(tf.constant(numbers(2, 3)))), [weight.name for weight in layer.trainable_weights]]


@scenario()
def peephole_cell(tf):
    return observe(tf, tf.keras.layers.RNN(tf.keras.experimental.PeepholeLSTMCell(2))(tf.constant(numbers(*SEQUENCE))))


@scenario()
def activations(tf):
    names = "elu exponential hard_sigmoid linear relu selu sigmoid softmax softplus softsign tanh".split()
    return observe(tf, {name: tf.keras.activations.get(name)(tf.constant(4 * numbers(2, 3))) for name in names})


@scenario()
def initializers(tf):
    names = "he_normal he_uniform lecun_normal lecun_uniform glorot_normal glorot_uniform".split()
    names += "normal uniform truncated_normal VarianceScaling".split()
    made = {name: getattr(tf.keras.initializers, name)(seed=5) for name in names}
    return observe(tf, {name: initializer((2, 3)) for name, initializer in made.items()})


def truth_and_guess(tf):
    truth = np.eye(3, dtype=np.float32)[np.array([[0, 2], [1, 1]])]
    return tf.constant(truth), tf.constant(np.abs(numbers(2, 2, 3)) * 0.9)


@scenario()
def losses(tf):
    pair, L = truth_and_guess(tf), tf.keras.losses
    functions = "mse mae mape msle kld cosine cosine_proximity cosine_similarity hinge squared_hinge logcosh".split()
    functions += "categorical_hinge poisson binary_crossentropy categorical_crossentropy".split()
    classes = "CosineSimilarity Huber KLDivergence LogCosh BinaryCrossentropy CategoricalCrossentropy".split()
    values = {name: getattr(L, name)(*pair) for name in functions}
    values.update({"by name " + name: L.get(name)(*pair) for name in ("cosine_similarity", "huber_loss", "logcosh")})
    values.update({name: getattr(L, name)(reduction="none")(*pair) for name in classes})
    values["smoothed"] = L.BinaryCrossentropy(True, 0.2, "sum")(*pair)
    values["smoothed_3d"] = L.categorical_crossentropy(*pair, label_smoothing=0.2)
    return [observe(tf, values), [getattr(L, name)().name for name in classes]]


@scenario()
def metrics(tf):
    pair, M = truth_and_guess(tf), tf.keras.metrics
    names = "AUC BinaryAccuracy CategoricalAccuracy CosineSimilarity Precision Recall RootMeanSquaredError".split()
    made = {name: getattr(M, name)() for name in names}
    made.update(sensitivity=M.SensitivityAtSpecificity(0.6), specificity=M.SpecificityAtSensitivity(0.6))
    functions = {name: M.get(name)(*pair) for name in ("cosine_proximity", "binary_accuracy", "categorical_accuracy")}
    functions["top_k"] = M.top_k_categorical_accuracy(pair[0][0], pair[1][0], 2)
    with tf.Session() as session:
        session.run([weight.initializer for metric in made.values() for weight in metric.variables])
        session.run([metric.update_state(*pair) for metric in made.values()])
        return session.run([functions, {name: metric.result() for name, metric in made.items()}])


@scenario(
    vectors=((2, 3), (2, 3), 1),
    matrices=((2, 2, 3), (2, 3, 2), None),
    matrix_vector=((2, 2, 3), (2, 3), [2, 1]),
    vector_matrix=((2, 3), (2, 3, 2), [1, 1]),
    heads=((2, 2, 1, 3), (2, 2, 3, 2), None),
    heads_transposed=((2, 2, 1, 3), (2, 2, 2, 3), [3, 3]),
)
def batch_dot(tf, case):
    x, y, axes = case
    return observe(tf, tf.keras.backend.batch_dot(tf.constant(numbers(*x)), tf.constant(numbers(*y, phase=1)), axes))


@scenario()
def penalties(tf):
    R, x = tf.keras.regularizers, tf.constant(numbers(2, 3))
    made = [R.l1(l=0.2), R.l2(0.3), R.l1_l2(0.1, 0.2)]
    return [observe(tf, [penalty(x) for penalty in made]), [[penalty.l1, penalty.l2] for penalty in made]]


@scenario()
def schedules(tf):
    E = tf.keras.experimental
    made = [E.CosineDecay(0.1, 10), E.LinearCosineDecay(0.1, 10, 0.7, 0.1, 0.01)]
    return observe(tf, [[schedule(step) for step in (0, 4, 12)] for schedule in made])


@scenario()
def augmentation(tf):
    moves = dict(rotation_range=40, width_shift_range=0.4, shear_range=10, zoom_range=0.3, horizontal_flip=True)
    return tf.keras.preprocessing.image.ImageDataGenerator(**moves).random_transform(numbers(3, 5, 1), seed=1)


@scenario()
def preprocessing(tf):
    P = tf.keras.preprocessing
    tokenizer = P.text.Tokenizer(4, oov_token="?")
    tokenizer.fit_on_texts(["the cat, the hat", "a cat"])
    return [
        P.sequence.pad_sequences(tokenizer.texts_to_sequences(["the hat sat", "cat"])),
        P.text.text_to_word_sequence(text="A b, c"),
        tf.keras.utils.to_categorical([0, 2]),
    ]
