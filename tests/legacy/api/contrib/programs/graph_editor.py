from tests.oracles.suites import scenario


def _diamond(tf):
    a, b = tf.constant(2.0, name="a"), tf.constant(3.0, name="b")
    with tf.name_scope("inner"):
        left, right = tf.square(a, name="left"), tf.multiply(a, b, name="right")
        with tf.control_dependencies([tf.no_op(name="first")]):
            joined = tf.subtract(left, right, name="joined")
    return a, b, left, right, joined, tf.negative(joined, name="out")


def _names(items):
    return " ".join(sorted(item.name for item in items))


@scenario()
def selections(tf):
    ge, graph = tf.contrib.graph_editor, tf.get_default_graph()
    a, b, left, right, joined, out = _diamond(tf)
    first, control = graph.get_operation_by_name("inner/first"), ge.ControlOutputs(graph)
    view = ge.sgv_scope("inner", graph)
    found = [
        ge.get_forward_walk_ops(a.op),
        ge.get_forward_walk_ops([a], inclusive=False),
        ge.get_forward_walk_ops([a.op], stop_at_ts=[joined], within_ops=[a.op, left.op, joined.op, out.op]),
        ge.get_forward_walk_ops([first], control_outputs=control),
        ge.get_backward_walk_ops([out], stop_at_ts=[right], control_inputs=True),
        ge.get_walks_intersection_ops([b.op], [joined.op]),
        ge.get_walks_union_ops([right.op], [left.op]),
        ge.get_within_boundary_ops(graph, [out.op], [left.op, right.op], inclusive=False),
        ge.get_ops_ios([joined.op], control_ios=control),
        ge.filter_ts_from_regex([joined.op], "t:0"),
        ge.select_ops("^inner/[lr]", [a.op, b], "(?#ts)out", graph=graph),
        *ge.select_ops_and_ts("left", "(?#ts)right", graph=graph),
        *ge.compute_boundary_ts([left.op, joined.op]),
        view.ops,
        view.inputs,
        view.outputs,
        view.consumers(),
        view.remap_inputs([1]).inputs,
    ]
    return [_names(items) for items in found]


@scenario(
    reroute=lambda ge, a, b, left, right, joined: ge.reroute_ts([b], [a], can_modify=[left.op]),
    swap=lambda ge, a, b, left, right, joined: ge.swap_ts([left], [b]),
    swap_outputs=lambda ge, a, b, left, right, joined: len(ge.swap_outputs(left.op, b.op)),
    reroute_inputs=lambda ge, a, b, left, right, joined: _names(ge.reroute_inputs(right.op, joined.op)[1].inputs),
    connect=lambda ge, a, b, left, right, joined: len(ge.connect(b.op, left.op)),
    bypass=lambda ge, a, b, left, right, joined: _names(ge.bypass(left.op)[1]),
)
def rewiring(tf, edit):
    *parts, out = _diamond(tf)
    return edit(tf.contrib.graph_editor, *parts), out


@scenario()
def detaching(tf):
    ge = tf.contrib.graph_editor
    *_, joined, out = _diamond(tf)
    _, inputs, outputs = ge.detach(ge.sgv(joined.op), control_inputs=True)
    feeds = dict(zip(inputs + outputs, [5, 7, 11]))
    return lambda sess: (sess.run([joined, out], feeds), _names(inputs + outputs), len(joined.op.control_inputs))


@scenario()
def copy_into_another_graph(tf):
    ge, source = tf.contrib.graph_editor, tf.Graph()
    with source.as_default():
        *_, joined, _ = _diamond(tf)
        tf.add_to_collection("losses", joined)
    view, info = ge.copy(ge.sgv_scope("inner", source), tf.get_default_graph(), "copy", "inner")
    new = info.transformed(joined)
    feeds = {tensor: 4 for tensor in view.remap_default().inputs}
    facts = (
        _names(view.ops),
        _names(new.op.control_inputs),
        _names(tf.get_collection("losses")),
        info.original(new).name,
    )
    return lambda sess: (sess.run(new, feeds), facts)


@scenario()
def replacement_keeps_gradient_overrides(tf):
    weight = tf.get_variable("weight", [2])
    start = tf.identity(weight)
    with tf.get_default_graph().gradient_override_map({"Sign": "Identity"}):
        result = tf.sign(start) * start
    return tf.contrib.graph_editor.graph_replace({"new": result, "same": start}, {start: weight * 3 + 1})


@scenario()
def replacement_through_a_loop(tf):
    factor = tf.constant(2.0)
    _, power = tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, x * factor), [0, 1.0])
    return tf.contrib.graph_editor.graph_replace(power, {factor: tf.constant(3.0)})
