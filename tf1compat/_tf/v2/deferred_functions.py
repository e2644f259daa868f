"""Keeping traced functions out of the eager runtime until something else starts it.

TensorFlow 2 stores every traced function, such as that of `Dataset.map`, in the eager context. That starts the
context, which creates the devices, the thread pool and the GPU allocators for the whole process with the default
options. The `ConfigProto` of the program's first session would then come too late.
"""

from typing import Any, Dict, Set, Union

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat.patching import patch

_contexts = require("Deferring the devices", ".eager.context")
_Context = require("Deferring the devices", ".eager.context:Context")
_c = require("Deferring the devices", ".client.pywrap_tf_session")
_c_util = require("Deferring the devices", ".framework.c_api_util")
_FunctionDef = require("Deferring the devices", "tensorflow.core.framework.function_pb2:FunctionDef")
_GraphDebugInfo = require("Deferring the devices", "tensorflow.core.framework.graph_debug_info_pb2:GraphDebugInfo")

Name = Union[str, bytes]


def defer_functions() -> None:
    """Change the class of the eager context without creating one, which `enable_eager_execution` has to do itself."""
    patch(
        _contexts,
        "Context",
        _DeferringContext,
        when="old code runs, until the eager context starts",
        why="Storing a traced function would create the devices before the first session's ConfigProto is known.",
    )
    existing = _contexts.context_safe()
    if type(existing) is _Context and not existing._initialized:
        existing.__class__, existing._waiting_functions = _DeferringContext, {}


class _DeferringContext(_Context):  # type: ignore[misc,valid-type]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        #: Serialized FunctionDefs by name, until the context starts.
        self._waiting_functions: Dict[str, bytes] = {}
        super().__init__(*args, **kwargs)

    @property
    def function_scope_id(self) -> int:
        """Return an id that, unlike TensorFlow's, stays when the context starts. A function is freed under it."""
        return id(self)

    def ensure_initialized(self) -> None:
        super().ensure_initialized()
        if self._waiting_functions:
            waiting, self._waiting_functions = self._waiting_functions, {}
            for definition in waiting.values():
                self.add_function_def(_FunctionDef.FromString(definition))

    def add_c_function(self, c_func: object) -> None:
        if self._initialized:
            super().add_c_function(c_func)
            return
        with _c_util.tf_buffer() as buffer:
            _c.TF_FunctionToFunctionDef(c_func, buffer)
            self.add_function_def(_FunctionDef.FromString(_c.TF_GetBuffer(buffer)))

    def add_function_def(self, fdef: Any) -> None:
        if self._initialized:
            super().add_function_def(fdef)
        else:
            self._waiting_functions[fdef.signature.name] = fdef.SerializeToString()

    def get_c_function(self, name: Name) -> Any:
        waiting = self._waiting_functions.get(tf.compat.as_str(name))
        if waiting is None:
            return super().get_c_function(name)
        return _c_util.ScopedTFFunction(_c.TF_FunctionImportFunctionDef(waiting), name)

    def get_function_def(self, name: Name) -> Any:
        waiting = self._waiting_functions.get(tf.compat.as_str(name))
        return super().get_function_def(name) if waiting is None else _FunctionDef.FromString(waiting)

    def get_graph_debug_info(self, name: Name) -> Any:
        return super().get_graph_debug_info(name) if self._initialized else _GraphDebugInfo()

    def has_function(self, name: Name) -> bool:
        return super().has_function(name) if self._initialized else tf.compat.as_str(name) in self._waiting_functions

    def list_function_names(self) -> Set[str]:
        return super().list_function_names() if self._initialized else set(self._waiting_functions)

    def remove_function(self, name: Name) -> None:
        if self._waiting_functions.pop(tf.compat.as_str(name), None) is None and self._initialized:
            super().remove_function(name)
