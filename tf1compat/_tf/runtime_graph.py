"""Adding nodes to a session's runtime alone, so that the program's graph and the files made from it lack them.

Python has no call for that, but the C API has `TF_ExtendGraph`. It takes a struct whose one field is the session, and
`TF_Session` starts with that same field.
"""

import ctypes
import os
import platform
import sys
from typing import List, Optional

from tf1compat._tf import IS_TF1, v1
from tf1compat.aliases import Message, Session

_BINDINGS = "tensorflow.python.client._pywrap_tf_session"


def has_onednn(session: Session) -> bool:
    """Return whether nodes with oneDNN's kernels can be added to this session, and would not get them anyway."""
    if IS_TF1 or (sys.platform, platform.machine()) != ("linux", "x86_64") or session.sess_str:
        return False
    # The address of the struct is known only for an object of pybind11, in which it is the first field.
    if type(type(session._session)).__name__ != "pybind11_type" or os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "0":
        return False
    return all(device.device_type == "CPU" for device in session.list_devices())


def bindings_file() -> Optional[str]:
    """Return the library through which the symbols of TensorFlow 2's runtime can be found."""
    return None if IS_TF1 else sys.modules[_BINDINGS].__file__


def add_nodes(session: Session, nodes: List[Message]) -> bool:
    """Return whether the runtime took the nodes. If not, it is as it was."""
    library = ctypes.CDLL(bindings_file())
    library.TF_NewStatus.restype = ctypes.c_void_p
    struct = ctypes.c_void_p.from_address(id(session._session) + object.__basicsize__)
    graph = v1.GraphDef(node=nodes, versions=session.graph.graph_def_versions).SerializeToString()
    status = ctypes.c_void_p(library.TF_NewStatus())
    try:
        library.TF_ExtendGraph(struct, graph, ctypes.c_size_t(len(graph)), status)
        return library.TF_GetCode(status) == 0
    finally:
        library.TF_DeleteStatus(status)
