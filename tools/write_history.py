"""Write tf1compat/history/names.tsv.gz from the surveys in a folder: python -m tools.write_history FOLDER"""

import gzip
import sys
from collections import defaultdict
from pathlib import Path
from typing import Dict, Iterator, List, Tuple

from tools.surveys import PACKAGE, Survey, read_old

_HEADER = "# module, first and last release, names. Written by tools/write_history.py.\n"


def names_in(survey: Survey) -> Iterator[Tuple[str, str]]:
    for module, records in survey.items():
        parent, _, name = module.rpartition(".")
        if name:
            yield parent, name
        # What generated code defines for its own use would double the size of the file.
        is_generated = name.startswith("gen_") or name.endswith(("_pb2", "_internal"))
        for name in records:
            is_machinery = name.endswith(("_swigregister", "_eager_fallback", "__pb2"))
            if not is_machinery and not (is_generated and name.startswith("_") and not is_op(records[name], module)):
                yield module, name


def is_op(record: dict, module: str) -> bool:
    return record.get("home") == module and "name=None" in (record["signature"] or ())


def main(folder: Path) -> None:
    spans: Dict[Tuple[str, str], Tuple[str, str]] = {}
    for version, survey in read_old(folder).items():
        for key in names_in(survey):
            spans[key] = (spans.get(key, (version,))[0], version)
    rows: Dict[Tuple[str, ...], List[str]] = defaultdict(list)
    for (module, name), span in sorted(spans.items()):
        rows[(module, *span)].append(name)
    lines = ("\t".join([*key, " ".join(names)]) + "\n" for key, names in sorted(rows.items()))
    (PACKAGE / "history" / "names.tsv.gz").write_bytes(gzip.compress("".join([_HEADER, *lines]).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
