import sys

import pytest

# LibCST, on which the rewriter stands, is not installed beside TensorFlow 1.15.
collect_ignore = [] if sys.version_info >= (3, 9) else ["test_programs.py", "test_rules.py", "test_source.py"]


@pytest.fixture(scope="session")
def keras_3():
    from tf1compat.cli.port import has_keras_3

    if not has_keras_3():
        pytest.skip("a port needs Keras 3")
