"""The peer: TensorFlow's documented way to run TF1 code. Usage: python recipe.py SCRIPT [ARGS]"""

import os
import runpy
import sys

if __name__ == "__main__":
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    from tensorflow.compat import v1

    v1.disable_v2_behavior()
    sys.modules["tensorflow"] = v1
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
