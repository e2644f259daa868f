"""Recognising the custom-gradient idioms in source."""

import ast
from typing import Optional

from tf1compat.source.findings import Finding
from tf1compat.source.uses import Use


def custom_gradient(use: Use) -> Optional[Finding]:
    name = use.path.rpartition(".")[2]
    if use.is_import or not (use.path.startswith("tensorflow.") or name == "gradient_override_map"):
        return None
    if name == "custom_gradient":
        return Finding(use.place, name, name, "tf.custom_gradient")
    if use.call is None:
        return None
    if name in ("RegisterGradient", "gradient_override_map"):
        return Finding(use.place, name, name, f"{name}({_shown(next(iter(use.call.args), None))})")
    given = [keyword.arg for keyword in use.call.keywords if keyword.arg in ("grad_func", "python_grad_func")]
    if name == "Defun" and given:
        return Finding(use.place, name, name, f"Defun with {given[0]}")
    if name == "py_func":
        return Finding(use.place, name, name, "py_func, which has a gradient only through an override")
    return None


def _shown(node: Optional[ast.AST]) -> str:
    if isinstance(node, ast.Dict):
        return "{" + ", ".join(f"{_shown(key)}: {_shown(value)}" for key, value in zip(node.keys, node.values)) + "}"
    try:
        return repr(ast.literal_eval(node))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return getattr(node, "id", "...")
