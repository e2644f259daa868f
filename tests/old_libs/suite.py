"""Programs and calls that use what old Python, NumPy, SciPy and other libraries had."""

from pathlib import Path

from tests.oracles.suites import Script

HERE = Path(__file__).parent

PROGRAMS = [
    Script(HERE, "programs/python2/main.py", "1.15-py2"),
    Script(HERE, "programs/python2/strings.py", "1.15-py2"),
    Script(HERE, "programs/old_libraries.py", "numpy-1.16"),
]
LIBRARY_PROBES = {
    module: Script(HERE, "programs/probe_libraries.py", "numpy-1.16", [module], name=module)
    for module in ("numpy_probes", "scipy_probes", "file_probes", "data_probes")
}
SUITES = [*PROGRAMS, *LIBRARY_PROBES.values()]
