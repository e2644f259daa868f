"""What TensorFlow 2, Keras or the support module offer for each old name that has no variables."""

import functools
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Tuple

from tf1compat.port.rewrite.support_names import SUPPORTED


class NewName(NamedTuple):
    #: A dotted name that begins with "tf", "keras", "support", or a module of absl or the standard library.
    target: str
    #: The old parameters, if they differ. "old>new" is renamed, and "-old" has no effect and is dropped. Those after
    #: "|" have another position now, so they are passed by keyword.
    parameters: str = ""


_REDUCTION = "input_tensor axis keepdims name reduction_indices>axis keep_dims>keepdims"
_POOL = "value>input ksize strides padding data_format name"
_ARG = "input axis | name dimension>axis output_type"

_CHANGED = {
    **{
        f"reduce_{name}": ("tf.reduce_" + name, _REDUCTION)
        for name in ["sum", "mean", "max", "min", "prod", "all", "any", "logsumexp"]
    },
    "count_nonzero": (
        "tf.math.count_nonzero",
        "input_tensor>input axis keepdims dtype name reduction_indices>axis keep_dims>keepdims",
    ),
    "argmax": ("tf.argmax", _ARG),
    "argmin": ("tf.argmin", _ARG),
    "arg_max": ("tf.argmax", "input dimension>axis output_type name"),
    "arg_min": ("tf.argmin", "input dimension>axis output_type name"),
    "shape": ("tf.shape", "input | name out_type"),
    "size": ("tf.size", "input | name out_type"),
    "constant": ("tf.constant", "value dtype shape name -verify_shape"),
    "convert_to_tensor": ("tf.convert_to_tensor", "value dtype | name preferred_dtype>dtype_hint"),
    "transpose": ("tf.transpose", "a perm | name conjugate"),
    "expand_dims": ("tf.expand_dims", "input axis name dim>axis"),
    "squeeze": ("tf.squeeze", "input axis name squeeze_dims>axis"),
    "pad": ("tf.pad", "tensor paddings mode | name constant_values"),
    "zeros_like": ("tf.zeros_like", "tensor>input dtype name -optimize"),
    "ones_like": ("tf.ones_like", "tensor>input dtype name -optimize"),
    "gather": ("tf.gather", "params indices -validate_indices | name axis batch_dims"),
    "gather_nd": ("tf.gather_nd", "params indices | name batch_dims"),
    "boolean_mask": ("tf.boolean_mask", "tensor mask | name axis"),
    "norm": ("tf.norm", "tensor ord axis keepdims name keep_dims>keepdims"),
    "reverse_sequence": (
        "tf.reverse_sequence",
        "input seq_lengths seq_axis batch_axis name seq_dim>seq_axis batch_dim>batch_axis",
    ),
    "multinomial": ("tf.random.categorical", "logits num_samples | seed name output_dtype>dtype"),
    "confusion_matrix": ("tf.math.confusion_matrix", "labels predictions num_classes | dtype name weights"),
    "cond": ("tf.cond", ""),
    "case": ("tf.case", "pred_fn_pairs default exclusive strict name"),
    "while_loop": (
        "tf.while_loop",
        "cond body loop_vars shape_invariants parallel_iterations back_prop swap_memory | name "
        "maximum_iterations -return_same_structure",
    ),
    "map_fn": (
        "tf.map_fn",
        "fn elems | dtype>fn_output_signature parallel_iterations back_prop swap_memory infer_shape name",
    ),
    "scan": ("tf.scan", ""),
    "foldl": ("tf.foldl", ""),
    "foldr": ("tf.foldr", ""),
    "device": ("tf.device", "device_name_or_function>device_name"),
    "set_random_seed": ("tf.random.set_seed", ""),
    "random.set_random_seed": ("tf.random.set_seed", ""),
    "decode_raw": ("tf.io.decode_raw", "bytes>input_bytes out_type little_endian | name"),
    "decode_csv": (
        "tf.io.decode_csv",
        "records record_defaults field_delim use_quote_delim | name na_value select_cols",
    ),
    "parse_single_example": ("tf.io.parse_single_example", "serialized features | name example_names"),
    "parse_example": ("tf.io.parse_example", "serialized features | name example_names"),
    "string_to_number": ("tf.strings.to_number", "string_tensor>input out_type name"),
    "sparse_tensor_to_dense": ("tf.sparse.to_dense", ""),
    **{
        f"assert_{name}": (f"tf.debugging.assert_{name}", "x y | -data summarize message name")
        for name in ("equal", "less", "less_equal", "greater", "greater_equal", "none_equal")
    },
    **{
        f"assert_{name}": (f"tf.debugging.assert_{name}", "x | -data summarize message name")
        for name in ("positive", "negative", "non_positive", "non_negative")
    },
    "assert_rank": ("tf.debugging.assert_rank", "x rank | -data -summarize message name"),
    "verify_tensor_all_finite": ("tf.debugging.assert_all_finite", "t>x msg>message name"),
    "bincount": ("tf.math.bincount", ""),
    "hessians": ("tf.hessians", "ys xs | name"),
    "tuple": ("tf.tuple", "tensors | name -control_inputs"),
    "depth_to_space": ("tf.nn.depth_to_space", "input block_size | name data_format"),
    "space_to_depth": ("tf.nn.space_to_depth", "input block_size | name data_format"),
    "batch_to_space_nd": ("tf.batch_to_space", ""),
    "reduce_join": ("tf.strings.reduce_join", "inputs axis keep_dims>keepdims separator name reduction_indices>axis"),
    "substr": ("tf.strings.substr", "input pos len | name unit"),
    "string_to_hash_bucket": ("tf.strings.to_hash_bucket", "string_tensor>input num_buckets name"),
    "sparse_add": ("tf.sparse.add", "a b threshold thresh>threshold"),
    "sparse_concat": ("tf.sparse.concat", "axis sp_inputs | name expand_nonconcat_dim>expand_nonconcat_dims"),
    "image.crop_and_resize": ("tf.image.crop_and_resize", "image boxes box_ind>box_indices crop_size"),
    "nn.convolution": ("tf.nn.convolution", "input filter>filters | padding strides dilation_rate>dilations name"),
    "nn.pool": ("tf.nn.pool", "input window_shape pooling_type | padding dilation_rate>dilations strides name"),
    "nn.conv3d_transpose": ("tf.nn.conv3d_transpose", "value>input filter>filters output_shape strides padding"),
    "nn.max_pool_with_argmax": ("tf.nn.max_pool_with_argmax", "input ksize strides padding | Targmax>output_dtype"),
    "nn.embedding_lookup_sparse": (
        "tf.nn.embedding_lookup_sparse",
        "params sp_ids sp_weights -partition_strategy | name combiner max_norm",
    ),
    "nn.batch_norm_with_global_normalization": (
        "tf.nn.batch_norm_with_global_normalization",
        "t>input m>mean v>variance beta gamma variance_epsilon scale_after_normalization name",
    ),
    "nn.softmax": ("tf.nn.softmax", "logits axis name dim>axis"),
    "nn.log_softmax": ("tf.nn.log_softmax", "logits axis name dim>axis"),
    "nn.l2_normalize": ("tf.nn.l2_normalize", "x axis epsilon name dim>axis"),
    "nn.moments": ("tf.nn.moments", "x axes shift | name keep_dims>keepdims"),
    "nn.conv1d": ("tf.nn.conv1d", "value>input filters stride padding -use_cudnn_on_gpu | data_format name"),
    "nn.conv2d": (
        "tf.nn.conv2d",
        "input filter>filters strides padding -use_cudnn_on_gpu | data_format dilations name",
    ),
    "nn.conv3d": ("tf.nn.conv3d", "input filter>filters strides padding data_format dilations name"),
    "nn.conv2d_transpose": (
        "tf.nn.conv2d_transpose",
        "value>input filter>filters output_shape strides padding data_format | name",
    ),
    "nn.depthwise_conv2d": ("tf.nn.depthwise_conv2d", "input filter strides padding | rate>dilations name data_format"),
    "nn.max_pool": ("tf.nn.max_pool2d", _POOL),
    "nn.avg_pool": ("tf.nn.avg_pool2d", _POOL),
    "nn.embedding_lookup": (
        "tf.nn.embedding_lookup",
        "params ids -partition_strategy | name -validate_indices max_norm",
    ),
    "nn.in_top_k": ("tf.nn.in_top_k", "| predictions targets k name"),
    "nn.softmax_cross_entropy_with_logits": ("support.softmax_cross_entropy_with_logits", "| logits labels dim name"),
    "nn.sigmoid_cross_entropy_with_logits": ("tf.nn.sigmoid_cross_entropy_with_logits", "| logits targets>labels name"),
    "nn.sparse_softmax_cross_entropy_with_logits": (
        "tf.nn.sparse_softmax_cross_entropy_with_logits",
        "| logits labels name",
    ),
    "nn.softmax_cross_entropy_with_logits_v2": (
        "tf.nn.softmax_cross_entropy_with_logits",
        "labels logits axis name dim>axis",
    ),
    "nn.weighted_cross_entropy_with_logits": (
        "tf.nn.weighted_cross_entropy_with_logits",
        "labels logits pos_weight name targets>labels",
    ),
    "nn.nce_loss": (
        "tf.nn.nce_loss",
        "weights biases labels inputs num_sampled num_classes num_true sampled_values remove_accidental_hits "
        "-partition_strategy | name",
    ),
    "nn.sampled_softmax_loss": (
        "tf.nn.sampled_softmax_loss",
        "weights biases labels inputs num_sampled num_classes num_true sampled_values remove_accidental_hits "
        "-partition_strategy | name seed",
    ),
    "constant_initializer": ("support.constant_initializer", "value -dtype -verify_shape"),
    "zeros_initializer": ("tf.zeros_initializer", "-dtype"),
    "ones_initializer": ("tf.ones_initializer", "-dtype"),
    "random_normal_initializer": ("tf.random_normal_initializer", "mean stddev seed -dtype"),
    "random_uniform_initializer": ("tf.random_uniform_initializer", "minval maxval seed -dtype"),
    "contrib.layers.l2_regularizer": ("support.l2_regularizer", "scale -scope"),
    "contrib.layers.l1_regularizer": ("support.l1_regularizer", "scale -scope"),
    "contrib.lookup.HashTable": ("tf.lookup.StaticHashTable", "initializer default_value -shared_name name"),
    "layers.Dense": ("keras.layers.Dense", ""),
    "layers.Conv1D": ("keras.layers.Conv1D", ""),
    "layers.Conv2D": ("keras.layers.Conv2D", ""),
    "layers.Conv2DTranspose": ("keras.layers.Conv2DTranspose", ""),
    "layers.Dropout": ("keras.layers.Dropout", ""),
    "layers.Flatten": ("keras.layers.Flatten", ""),
    "layers.MaxPooling2D": ("keras.layers.MaxPooling2D", ""),
    "layers.BatchNormalization": ("support.BatchNormalization", ""),
    "sparse_tensor_dense_matmul": ("tf.sparse.sparse_dense_matmul", ""),
    "sparse_reduce_sum": ("tf.sparse.reduce_sum", "sp_input axis keep_dims>keepdims"),
    "nn.separable_conv2d": (
        "tf.nn.separable_conv2d",
        "input depthwise_filter pointwise_filter strides padding | rate>dilations name data_format",
    ),
    "nn.crelu": ("tf.nn.crelu", "features | name axis"),
    "random_poisson": ("tf.random.poisson", "| lam shape dtype seed name"),
    "image.decode_image": ("tf.io.decode_image", ""),
    "keras.backend.mean": ("keras.ops.mean", ""),
    "keras.backend.dot": ("keras.ops.dot", ""),
    "keras.backend.pow": ("keras.ops.power", ""),
    "keras.backend.permute_dimensions": ("keras.ops.transpose", "x pattern>axes"),
    "keras.backend.random_normal": ("tf.random.normal", ""),
    "keras.backend.random_uniform": ("tf.random.uniform", ""),
    "keras.backend.l2_normalize": ("tf.nn.l2_normalize", ""),
    "keras.backend.shape": ("tf.shape", ""),
    "keras.backend.variable": ("tf.Variable", "value>initial_value | dtype name"),
    "gfile.Rename": ("tf.io.gfile.rename", "oldname>src newname>dst overwrite"),
    "gfile.Copy": ("tf.io.gfile.copy", "oldpath>src newpath>dst overwrite"),
    "py_func": ("support.numpy_op", "func inp Tout -stateful -name"),
}

_KERAS_OPS = """abs argmax cast clip cos equal exp expand_dims greater less log max maximum min minimum not_equal
    ones_like relu reshape round sigmoid sign sin softmax softplus sqrt square squeeze stack std stop_gradient sum tanh
    tile transpose var zeros_like"""

_SAME_CALL = {
    "tf": """
        nn.relu6 nn.sigmoid nn.softplus nn.softsign nn.leaky_relu nn.tanh nn.relu nn.elu nest TensorArray Tensor
        data.Dataset data.TFRecordDataset data.TextLineDataset data.FixedLengthRecordDataset custom_gradient
        errors image.random_crop lookup.KeyValueTensorInitializer lookup.StaticHashTable __version__ VERSION>__version__
        mul>multiply sub>subtract neg>negative inv>math.reciprocal pack>stack unpack>unstack batch_matmul>matmul
        complex_abs>abs floor_div>math.floordiv scalar_mul image.per_image_whitening>image.per_image_standardization
        gfile.Exists>io.gfile.exists gfile.MakeDirs>io.gfile.makedirs gfile.MkDir>io.gfile.mkdir
        gfile.Glob>io.gfile.glob
        gfile.GFile>io.gfile.GFile gfile.FastGFile>io.gfile.GFile gfile.Open>io.gfile.GFile gfile.Remove>io.gfile.remove
        gfile.DeleteRecursively>io.gfile.rmtree gfile.ListDirectory>io.gfile.listdir gfile.IsDirectory>io.gfile.isdir
        gfile.Walk>io.gfile.walk io.gfile python_io.TFRecordWriter>io.TFRecordWriter
        contrib.lookup.KeyValueTensorInitializer>lookup.KeyValueTensorInitializer signal.stft signal.inverse_stft
        contrib.data.shuffle_and_repeat>data.experimental.shuffle_and_repeat data.experimental
        compat.as_bytes compat.as_str compat.as_text compat.as_str_any
        contrib.data.AUTOTUNE>data.AUTOTUNE data.experimental.AUTOTUNE>data.AUTOTUNE
        contrib.data.map_and_batch>data.experimental.map_and_batch
        contrib.data.parallel_interleave>data.experimental.parallel_interleave
    """,
    "keras": " ".join(["keras>", *(f"keras.backend.{name}>ops.{name}" for name in _KERAS_OPS.split())]),
    "absl": "flags app logging",
    "support": SUPPORTED,
}


@functools.lru_cache(maxsize=None)
def _table() -> Dict[str, NewName]:
    lines = Path(__file__).with_name("renames.tsv").read_text("utf-8").splitlines()[1:]
    table = {old: NewName(f"tf.{new}") for old, new in map(str.split, lines) if not old.startswith("feature_column")}
    for package, rows in _SAME_CALL.items():
        for row in rows.split():
            old, renamed, new = row.partition(">")
            new = new if renamed else old.rpartition(".")[2] if package == "support" else old
            table[old] = NewName(f"{package}.{new}".rstrip("."))
    table.update((old, NewName(*row)) for old, row in _CHANGED.items())
    for old in [name for name in _CHANGED if "." not in name]:
        for module in ("math", "linalg", "io", "random", "debugging", "strings", "nn"):
            table.setdefault(f"{module}.{old}", table[old])
    for old in [name for name in _CHANGED if name.startswith("sparse_")]:
        table.setdefault(old.replace("_", ".", 1), table[old])
    for name in ("constant", "zeros", "ones", "random_normal", "random_uniform"):
        table[f"initializers.{name}"] = table[f"{name}_initializer"]
    return table


def new_name(old: str) -> Optional[NewName]:
    """Return what stands for `old`, or for the module or class that it is a member of."""
    table = _table()
    if old in table:
        return table[old]
    owner, _, member = old.rpartition(".")
    found = new_name(owner) if owner and owner != "function" else None
    return found and NewName(f"{found.target}.{member}")


def is_module(old: str) -> bool:
    return not old or any(name.startswith(f"{old}.") for name in _table())


def parameters(row: NewName) -> Tuple[List[Tuple[str, Optional[str]]], int]:
    """Return each old parameter with its new name, and how many of them have kept their position."""
    words = row.parameters.split()
    kept = words.index("|") if "|" in words else len(words)
    pairs = [
        (word.lstrip("-").partition(">")[0], None if word[0] == "-" else word.rpartition(">")[2])
        for word in words
        if word != "|"
    ]
    return pairs, kept
