"""Importing the `_pb2.py` files that protoc wrote before 3.19, whose code today's protobuf refuses to run.

Each holds its whole schema as one string, so the module is built from that instead. Fields also get their `label` back.
"""

import ast
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, Optional

from tf1compat import patching

_OLD_FORM = b"descriptor.FileDescriptor("
_TODAYS_PACKAGES = ("tensorflow.", "tensorboard.", "google.", "tf_keras.")


def attach() -> None:
    when, why = "a _pb2.py file of an old protoc is imported", "Today's protobuf does not let it create descriptors."
    patching.add_finder(_Finder(), when=when, why=why, position=0)


def restore_labels() -> None:
    """Give fields the `label` that protobuf 7 dropped. Old programs read it, and so does `assertProtoEquals`."""
    from google.protobuf import descriptor_pb2

    field = descriptor_pb2.FileDescriptorProto.DESCRIPTOR.fields[0]
    if not hasattr(field, "label"):
        when, why = "the name would otherwise be missing", "Fields had it until protobuf 7."
        patching.patch(type(field), "label", property(_label), when=when, why=why, setter=patching.set_in_builtin_class)


def _label(field: Any) -> int:
    if field.is_repeated:
        return field.LABEL_REPEATED
    return field.LABEL_REQUIRED if field.is_required else field.LABEL_OPTIONAL


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        if not name.endswith("_pb2") or name.startswith(_TODAYS_PACKAGES) or sys.version_info < (3, 8):
            return None
        spec: Any = PathFinder.find_spec(name, path, target)
        if (
            spec is None
            or type(spec.loader) is not SourceFileLoader
            or _OLD_FORM not in spec.loader.get_data(spec.origin)
        ):
            return None
        spec.loader = _SchemaLoader(name, spec.origin)
        return spec


class _SchemaLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        from google.protobuf import descriptor_pool
        from google.protobuf.internal import builder

        tree, names = ast.parse(self.get_data(self.path), self.path), vars(module)
        tree.body, statements = (
            [node for node in tree.body if isinstance(node, (ast.Import, ast.ImportFrom))],
            tree.body,
        )
        exec(compile(tree, self.path, "exec"), names)  # They register the schemas that this one uses.
        keywords = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.keyword))
        literal = next(keyword.value for keyword in keywords if keyword.arg == "serialized_pb")
        schema = ast.literal_eval(literal.args[0] if isinstance(literal, ast.Call) else literal)
        pool = descriptor_pool.Default()
        names["DESCRIPTOR"] = pool.AddSerializedFile(schema if isinstance(schema, bytes) else schema.encode("latin-1"))
        builder.BuildMessageAndEnumDescriptors(names["DESCRIPTOR"], names)
        builder.BuildTopDescriptorsAndMessages(names["DESCRIPTOR"], module.__name__, names)
