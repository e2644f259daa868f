import pytest

TF = "import tensorflow as tf\n"


@pytest.mark.parametrize(
    ("source", "version"),
    [
        ("tf.Session()", "1.15"),
        ("tf.pack([])", "0.12"),
        ("tf.image.per_image_whitening(x)", "0.12"),
        ("from tensorflow.models.rnn import rnn_cell", "0.12"),
        ("tf.concat(1, xs)", "0.12"),
        ("tf.split(1, 2, x)", "0.12"),
        ("tf.concat(concat_dim=1, values=a)", "0.12"),
        ("tf.reverse(x, [False, True])", "0.12"),
        ("tf.nn.softmax_cross_entropy_with_logits(a, b)", "0.12"),
        ("tf.nn.sigmoid_cross_entropy_with_logits(logits=a, targets=b)", "0.12"),
        ("tf.nn.nce_loss(w, b, embedded, train_labels, 5, 100)", "0.12"),
        ("tf.nn.nce_loss(w, b, train_labels, embedded, 5, 100)", "1.15"),
        ("tf.get_variable('BasicLSTMCell/Linear/Matrix')", "0.12"),
        ("tf.get_variable('basic_lstm_cell/weights'), tf.get_variable('weights')", "1.1"),
        ("tf.concat([a, b], 1), tf.layers.dense, tf.flags.FLAGS._parse_flags()", "1.4"),
        ("tf.scan(f, x, 0, 10, True, False, True, 'sums')", "1.8"),
        ("tf.nn.conv3d(x, w, strides, 'SAME', 'NDHWC')", "1.15"),
        ("@tf.RegisterGradient('Cosh')\ndef slope(op, g): pass", "1.2"),
        ("def model(): tf.pack([])\nif __name__ == '__main__': model()", "0.12"),
        ("class Cell(Base):\n    def call(self): tf.pack([])\nCell()", "0.12"),
        ("try:\n    while True: tf.pack([])\nexcept Exception: pass", "0.12"),
        ("def main(): tf.pack([])\ntry: main()\nexcept: pass", "0.12"),
    ],
)
def test_names_and_call_forms(origin, source, version):
    assert str(origin(TF + source).version) == version


@pytest.mark.parametrize(
    "source",
    [
        "if tf.__version__ < '1': tf.pack",
        "if 'concat_v2' in dir(tf):\n    def concat(): tf.concat_v2\nconcat()",
        "pack = tf.pack if hasattr(tf, 'pack') else tf.stack",
        "hasattr(tf, 'pack') and tf.pack([])",
        "try: pack = tf.pack\nexcept: pack = tf.stack",
        "try: pack = tf.stack\nexcept AttributeError: pack = tf.pack",
        "OLD = tf.__version__[0] == '0'\nif OLD: tf.concat(1, xs)",
        "def join():\n    if tf.__version__ >= '1': return tf.stack\n    return tf.pack\njoin()",
        "def old(): tf.pack\nif tf.__version__ < '1': old()",
        "def never_called(): tf.pack([])",
        "def inner(): tf.pack([])\ndef never_called(): inner()",
        "class Model:\n    def unused(self): tf.pack([])\nModel()",
        "if False: tf.pack([])",
        "try: tf.RegisterGradient('Cosh')\nexcept KeyError: pass",
        "'tf.pack([])'  # tf.mul",
        "tf.concat([a, b], 1)\nif rare: tf.pack([])",
        "tf.reduce_sum(x, keepdims=True)\nif rare: tf.flags.FLAGS._parse_flags()",
    ],
)
def test_what_is_no_evidence_of_an_old_version(origin, source):
    assert str(origin(TF + source).version) == "1.15"


@pytest.mark.parametrize(
    ("name", "text", "version"),
    [
        ("requirements.txt", "numpy\r\ntensorflow-gpu==1.8.0", "1.8"),
        ("requirements.txt", "tensorflow_gpu == 1.10  # on CUDA 9", "1.10"),
        ("requirements.txt", "tensorflow>=1.0,<1.13", "1.12"),
        ("requirements.txt", "tensorflow~=1.4.0", "1.4"),
        ("requirements.txt", "tensorflow==1.0.0rc2", "1.0"),
        ("requirements.txt", "tensorflow==0.9.0", "0.12"),
        ("requirements.txt", "./wheels/tensorflow_gpu-1.2.1-cp27-none-linux_x86_64.whl", "1.2"),
        ("requirements.txt", "tensorflow >= 1.11.0", "1.15"),
        ("requirements.txt", "tensorflow==2.11.1", "1.15"),
        ("requirements.txt", "# tensorflow==1.4\ntensorflow-tensorboard==1.5\nmesh-tensorflow==0.12", "1.15"),
        ("requirements/gpu.txt", "tensorflow-gpu==1.5.*", "1.5"),
        ("setup.py", "setup(install_requires=['six', 'tensorflow<=1.9.0'])", "1.9"),
        ("environment.yml", "dependencies:\n  - tensorflow-gpu=1.3.0=py36_0", "1.3"),
        ("Pipfile", '[packages]\ntensorflow = "==1.7.0"', "1.7"),
    ],
)
def test_pins(origin, name, text, version):
    assert str(origin(TF, {name: text}).version) == version


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_requirements_as_windows_saves_them(origin, tmp_path, encoding):
    (tmp_path / "requirements.txt").write_text("tensorflow==1.4.1\r\n", encoding)
    assert str(origin(TF).version) == "1.4"


@pytest.mark.parametrize(
    ("source", "pin", "version"),
    [
        ("tf.pack([])", "1.15.4", "0.12"),
        ("if rare: tf.pack([])", "1.8", "1.8"),
        ("tf.random.normal([])", "1.4", "1.15"),
        ("tf.flags.FLAGS._parse_flags()", "1.2", "1.2"),
    ],
)
def test_a_pin_counts_only_if_the_code_could_run_on_it(origin, source, pin, version):
    assert str(origin(TF + source, {"requirements.txt": f"tensorflow=={pin}"}).version) == version


def test_pins_are_looked_for_up_to_the_top_of_the_project(origin):
    files = {"requirements.txt": "tensorflow==1.2", "one/.git/HEAD": "", "two/requirements.txt": "tensorflow==1.6"}
    assert str(origin(TF, files, "one/src/train.py").version) == "1.15"
    assert str(origin(TF, files, "two/src/train.py").version) == "1.6"


@pytest.mark.parametrize(
    ("source", "file", "version"),
    [
        ("import ops", "ops.py", "0.12"),
        ("from nets.layers import anything", "nets/layers/__init__.py", "0.12"),
        ("import sys, os\nsys.path.append(os.path.join(HERE, 'lib'))\nimport ops", "lib/ops.py", "0.12"),
        ("import importlib\nname = 'resnet'\nimportlib.import_module(name)", "resnet.py", "0.12"),
        ("import importlib\nresnet = importlib.import_module('json')", "resnet.py", "1.15"),
        ("", "unrelated.py", "1.15"),
        ("try: import ops\nexcept KeyError: pass", "ops.py", "1.15"),
        ("try: from . import ops\nexcept ImportError: import ops", "ops.py", "0.12"),
        ("def never_called(): import ops", "ops.py", "1.15"),
    ],
)
def test_the_modules_that_a_script_imports_count_and_no_others(origin, source, file, version):
    assert str(origin(source, {file: TF + "tf.pack([])"}).version) == version


def test_the_main_block_of_an_imported_module_does_not_count(origin):
    assert str(origin("import ops", {"ops.py": TF + "if __name__ == '__main__': tf.pack([])"}).version) == "1.15"


def test_the_command_line_can_name_a_function(origin):
    source = TF + "def resnet(): tf.pack([])\nglobals()[FLAGS.model]()"
    assert str(origin(source, arguments=["--model=resnet"]).version) == "0.12"


@pytest.mark.parametrize(
    ("source", "flag"),
    [
        ("tf.nn.weighted_cross_entropy_with_logits(a, b, 2)", "--emulate 0.12"),
        ("tf.orthogonal_initializer(1.0, x)", "--emulate 1.1"),
        ("tf.nn.weighted_cross_entropy_with_logits(labels, logits, 2)", None),
        ("tf.nn.weighted_cross_entropy_with_logits(a, b, 2), tf.layers.dense", None),
        ("tf.nn.weighted_cross_entropy_with_logits(a, b, 2), tf.pack", None),
    ],
)
def test_a_positional_call_is_in_doubt_only_if_nothing_settles_it(origin, source, flag):
    doubts = origin(TF + source).doubts
    assert [(doubt.place.line, flag in doubt.message) for doubt in doubts] == ([(2, True)] if flag else [])
