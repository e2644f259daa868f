"""Exporting an estimator of `tf.contrib.learn` as a SavedModel."""

import inspect
import os
from typing import Any, Dict, NamedTuple, Optional

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function, Nested, Tensor


class InputFnOps(NamedTuple):
    features: Nested
    labels: Nested
    #: The placeholders that a client feeds.
    default_inputs: Dict[str, Tensor]


def build_parsing_serving_input_fn(feature_spec: Nested, default_batch_size: Optional[int] = None) -> Function:
    def serving_input_fn() -> InputFnOps:
        examples = v1.placeholder(tf.string, [default_batch_size], "input_example_tensor")
        return InputFnOps(v1.parse_example(examples, feature_spec), None, {"examples": examples})

    return serving_input_fn


def build_default_serving_input_fn(features: Dict[str, Tensor], default_batch_size: Optional[int] = None) -> Function:
    def serving_input_fn() -> InputFnOps:
        inputs = {
            key: v1.placeholder(like.dtype, [default_batch_size, *like.shape.as_list()[1:]], like.op.name)
            for key, like in features.items()
        }
        return InputFnOps(dict(inputs), None, inputs)

    return serving_input_fn


class ExportStrategy(NamedTuple):
    name: str
    export_fn: Function
    strip_default_attrs: Optional[bool] = None

    def export(
        self, estimator: object, export_path: str, checkpoint_path: Optional[str] = None, eval_result: object = None
    ) -> Any:
        offered = {"checkpoint_path": checkpoint_path, "eval_result": eval_result}
        wanted = inspect.signature(self.export_fn).parameters
        return self.export_fn(estimator, export_path, **{name: offered[name] for name in offered if name in wanted})


def make_export_strategy(
    serving_input_fn: Function,
    default_output_alternative_key: Optional[str] = None,
    assets_extra: Optional[Dict[str, str]] = None,
    as_text: bool = False,
    exports_to_keep: Optional[int] = 5,
    strip_default_attrs: Optional[bool] = None,
) -> ExportStrategy:
    def export(estimator: Any, export_dir_base: str, checkpoint_path: Optional[str] = None) -> bytes:
        options = {"assets_extra": assets_extra, "as_text": as_text, "checkpoint_path": checkpoint_path}
        if default_output_alternative_key is not None:
            options["default_output_alternative_key"] = default_output_alternative_key
        path = estimator.export_savedmodel(export_dir_base, serving_input_fn, **options)
        garbage_collect_exports(export_dir_base, exports_to_keep)
        return path

    return ExportStrategy("Servo", export, strip_default_attrs)


def garbage_collect_exports(export_dir_base: str, exports_to_keep: Optional[int]) -> None:
    """Delete all but the newest exports, whose folders are named by ten digits of time."""
    names = (name.rstrip("/") for name in tf.io.gfile.listdir(export_dir_base))
    exports = sorted(name for name in names if len(name) == 10 and name.isdigit())
    for name in exports[: max(len(exports) - exports_to_keep, 0)] if exports_to_keep is not None else ():
        tf.io.gfile.rmtree(os.path.join(os.fsdecode(export_dir_base), name))
