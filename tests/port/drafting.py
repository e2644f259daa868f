"""`python -m tests.port.drafting SCRIPT FOLDER`: `port` up to the test, which needs a process of its own."""

import json
import sys
from pathlib import Path

from tf1compat.importer import installation
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.port import porting

if __name__ == "__main__":
    script, folder = sys.argv[1:]
    installation.apply(Settings())
    print(json.dumps(porting.write(porting.ProgramRun(Program(script), 20), Path(folder))._asdict()))
