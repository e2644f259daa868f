# oracle: 1.15
# A file that is loaded by its path keeps its old meaning, here that of indexing with a list of slices.
import imp
import importlib.machinery
import importlib.util
import json
import os
import runpy
import tempfile

SOURCE = """import sys
import numpy as np
value = np.arange(4).reshape(2, 2)[[slice(None), 1]].tolist()
seen = [__name__, __name__ in sys.modules, globals().get("given")]
"""
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "my config.py")
    with open(path, "w") as file:
        file.write(SOURCE)
    spec = importlib.util.spec_from_file_location("by_spec", path)
    by_spec = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(by_spec)
    loaded = [
        vars(by_spec),
        vars(imp.load_source("by_imp", path)),
        vars(importlib.machinery.SourceFileLoader("by_loader", path).load_module()),
        runpy.run_path(path, {"given": 1}),
    ]
print(json.dumps([[names["value"], names["seen"], names["__file__"] == path] for names in loaded]))
