# oracle: 1.15
# The form that protoc before 3.19 gave every _pb2.py (object_detection/protos, caffe_pb2).
import json
import os
import sys
import tempfile

GENERATED = r"""
from google.protobuf import descriptor as _descriptor, message as _message, reflection as _reflection
from google.protobuf import symbol_database as _symbol_database
_sym_db = _symbol_database.Default()
DESCRIPTOR = _descriptor.FileDescriptor(name='old.proto', package='old', syntax='proto2',
  serialized_pb=b'\n\told.proto\x12\x03old\"\x0e\n\x01M\x12\t\n\x01x\x18\x01 \x01(\x05')
_M = _descriptor.Descriptor(name='M', full_name='old.M', filename=None, file=DESCRIPTOR, containing_type=None,
  fields=[_descriptor.FieldDescriptor(name='x', full_name='old.M.x', index=0, number=1, type=5, cpp_type=1, label=1,
    has_default_value=False, default_value=0, message_type=None, enum_type=None, containing_type=None,
    is_extension=False, extension_scope=None, options=None)],
  extensions=[], nested_types=[], enum_types=[], options=None, is_extendable=False, syntax='proto2',
  extension_ranges=[], oneofs=[], serialized_start=18, serialized_end=32)
DESCRIPTOR.message_types_by_name['M'] = _M
_sym_db.RegisterFileDescriptor(DESCRIPTOR)
M = _reflection.GeneratedProtocolMessageType('M', (_message.Message,), dict(DESCRIPTOR=_M, __module__='old_pb2'))
_sym_db.RegisterMessage(M)
"""
sys.path.insert(0, tempfile.mkdtemp())
with open(os.path.join(sys.path[0], "old_pb2.py"), "w") as file:
    file.write(GENERATED)
import old_pb2

print(json.dumps(list(old_pb2.M(x=3).SerializeToString())))
