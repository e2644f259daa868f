import pickle

from tests.oracles.suites import scenario


def _hparams(tf):
    return tf.contrib.training.HParams(n=1, rate=0.5, name="a", on=False, sizes=[1, 2], unset=None)


def _outcome(action):
    try:
        return repr(action())
    except (KeyError, ValueError) as error:
        return type(error).__name__


@scenario()
def hparams_from_text(tf):
    texts = [
        "",
        "n=2,rate=1,name=x y/z,on=true,sizes=[3, 4 5]",
        "n = -3, on=0,",
        "name=",
        "rate=1e-3",
        "sizes=[]",
        "n=1.5",
        "n=1,n=2",
        "other=1",
        "on=yes",
        "sizes=1",
        "n=[1]",
        "sizes[0]=1",
        "sizes[0]=[1]",
        "n",
        "=1",
        "sizes=[1",
    ]
    indexed = ["a[1]=2,a[0]=3,b=4", "a[1]=2,a[1]=3", "a=[1],a[0]=1", "a[0]=1,a=[1]"]
    return (
        [_outcome(lambda text=text: _hparams(tf).parse(text)) for text in texts],
        [_outcome(lambda text=text: tf.contrib.training.parse_values(text, {"a": int}, True)) for text in indexed],
    )


@scenario()
def hparams_keep_their_types(tf):
    values = [2, 2.5, "2", True, [3], [3.5], (3,), None]
    return [
        [_outcome(lambda: _hparams(tf).override_from_dict({name: value}).get(name)) for value in values]  # noqa: B023
        for name in ("n", "rate", "name", "on", "sizes", "unset", "other")
    ]


@scenario()
def hparams_methods(tf):
    hparams = _hparams(tf).parse_json('{"n": 4, "sizes": [5]}')
    hparams.add_hparam("more", (1.0, 2.0))
    hparams.del_hparam("name")
    hparams.rate = 7
    failures = [
        lambda: hparams.add_hparam("n", 1),
        lambda: hparams.add_hparam("parse", 1),
        lambda: hparams.add_hparam("e", []),
        lambda: hparams.get("n", "text"),
    ]
    return (
        str(hparams),
        hparams.to_json(sort_keys=True),
        "n" in hparams,
        "name" in hparams,
        hparams.get("name", 3),
        repr(pickle.loads(pickle.dumps(hparams))),
        [_outcome(failure) for failure in failures],
    )


@scenario(
    greedy=lambda training: training.GreedyLoadBalancingStrategy(3, training.byte_size_load_fn),
    random=lambda training: training.RandomStrategy(3, seed=2),
)
def placement(tf, make):
    with tf.Graph().as_default(), tf.device(tf.train.replica_device_setter(3, ps_strategy=make(tf.contrib.training))):
        return [tf.get_variable(f"v{size}", [size]).device for size in (9, 2, 3, 4, 5, 6)]


@scenario()
def buckets(tf):
    length = tf.train.input_producer([1, 5, 2, 6, 9, 3], num_epochs=1, shuffle=False).dequeue()
    example = {"steps": tf.range(length), "skip": tf.equal(length, 9)}
    batch = tf.contrib.training.bucket_by_sequence_length(
        length, example, [2, 3], [3], dynamic_pad=True, allow_smaller_final_batch=True, keep_input=~example["skip"]
    )

    def drain(sess):
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        batches = [sess.run(batch) for _ in range(2)]
        coordinator.request_stop()
        coordinator.join(threads)
        return sorted(batches, key=lambda batch: batch[0][0])

    return drain


@scenario()
def resampling(tf):
    tf.set_random_seed(1)
    return tf.contrib.training.resample_at_rate([tf.range(4)], [0.0, 3.0, 1.0, 2.0], seed=2)


def _first_batch(tf, batch):
    def run(sess):
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        values = sess.run(batch)
        coordinator.request_stop()
        coordinator.join(threads)
        return values

    return run


@scenario()
def rejection(tf):
    def if_odd(example):
        return tf.to_float(example[0] % 2)

    return _first_batch(tf, tf.contrib.training.rejection_sample([tf.range(6)] * 2, if_odd, 4, enqueue_many=True))


@scenario()
def stratification(tf):
    labels = tf.constant([0, 1, 2, 1])
    batch = tf.contrib.training.stratified_sample([tf.range(4)], labels, [0, 1, 0], 3, [0.25, 0.5, 0.25], True)
    return _first_batch(tf, batch)


@scenario()
def train_op(tf):
    weights = tf.get_variable("weights", [3])
    step = tf.contrib.training.create_train_op(
        tf.reduce_sum(weights**2),
        tf.train.GradientDescentOptimizer(0.5),
        transform_grads_fn=tf.contrib.training.clip_gradient_norms_fn(0.1),
    )
    return lambda sess: [sess.run(step), sess.run(step), sess.run([weights, tf.train.get_global_step()])]
