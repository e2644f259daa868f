"""A say in every GraphDef that is imported, be it from a frozen graph, a metagraph or a SavedModel."""

from typing import Any, Callable

from tf1compat._tf.private import require

_importer = require("Opening old graphs", "tensorflow.python.framework.importer")
_prepare = require("Opening old graphs", "tensorflow.python.framework.importer:_ProcessGraphDefParam")

#: The OpDef of an op type, or None if the runtime has no such type.
op_def = require("Opening old graphs", "tensorflow.python.framework.op_def_registry:get")
Defun = require("Opening old graphs", "tensorflow.python.framework.function:Defun")


def rewrite_before_import(rewrite: Callable[[Any], Any]) -> None:
    _importer._ProcessGraphDefParam = lambda graph_def: rewrite(_prepare(graph_def))
