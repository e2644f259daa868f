"""The custom-gradient idioms. Real 1.15 needs them too, for the forms that it had lost or never had."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_REGISTRATION = {
    "RegisterGradient": "RegisterGradient",
    "RegisterShape": "RegisterShape",
    "NotDifferentiable": "NotDifferentiable",
    "NoGradient": "NotDifferentiable",
    "no_gradient": "NotDifferentiable",
}

register(
    NameTable(
        names={
            **{
                f"{module}{name}": f"tf1compat.gradients.registration:{target}"
                for module in ("", "python.framework.ops.")
                for name, target in _REGISTRATION.items()
            },
            **{
                f"python.framework.common_shapes.{name}": f".gradients:{name}"
                for name in ("call_cpp_shape_fn", "scalar_shape", "unchanged_shape", "unknown_shape")
            },
            "function": ".gradients:function",
            "python.framework.function.Defun": "tf1compat.gradients.defun:Defun",
            "custom_gradient": "tf1compat.gradients.methods:custom_gradient",
            "py_func": "tf1compat.gradients.py_func:legacy_py_func",
        },
        wrappers={"while_loop": ".gradients:with_identities"},
        on_import=".gradients:start",
        on_tf1=True,
    ),
)
