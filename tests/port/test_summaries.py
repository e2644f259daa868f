from tests.support.processes import run_module

WRITE = """
    import sys

    sys.modules["tensorboard"] = None
    import tensorflow as tf
    from tf1compat.port.support import summaries

    writer = summaries.SummaryWriter("logs")
    summaries.scalar_summary("loss", 2.5)
    summaries.histogram_summary("weights", [1.0, 2.0, 2.0])
    summaries.image_summary("digits", tf.ones([5, 4, 6, 1]), max_outputs=2)
    summaries.text_summary("note", "done")
    writer.add_summary(summaries.all_summaries(), 7)
    writer.close()
    """


def test_summaries_are_written_without_tensorboard_and_read_by_it(keras_3, write, tmp_path):
    from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
    from tensorboard.util.tensor_util import make_ndarray

    write("script.py", WRITE)
    finished = run_module("script", cwd=tmp_path, env={"TF_USE_LEGACY_KERAS": "0"})
    assert finished.status == 0, finished.stderr
    events = EventAccumulator(str(tmp_path / "logs")).Reload()
    plugins = {tag: events.SummaryMetadata(tag).plugin_data.plugin_name for tag in events.Tags()["tensors"]}
    assert plugins == {"loss": "scalars", "weights": "histograms", "digits": "images", "note": "text"}
    values = {tag: make_ndarray(events.Tensors(tag)[0].tensor_proto) for tag in plugins}
    assert (events.Tensors("loss")[0].step, values["loss"], values["note"]) == (7, 2.5, b"done")
    assert values["weights"][:, 2].sum() == 3
    assert [part[:4] for part in values["digits"]] == [b"6", b"4", b"\x89PNG", b"\x89PNG"]
