"""Write tf1compat/history/keywords.tsv.gz from the surveys in a folder: python -m tools.write_keywords FOLDER

A keyword of a public function or class gets a row if a release that had the function refused the keyword.
"""

import gzip
import sys
from collections import defaultdict
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Tuple

from tools.surveys import OLD_VERSIONS, PACKAGE, read_old

_HEADER = "# path, keyword, first and last release that took it. Written by tools/write_keywords.py.\n"
_PRIVATE = ("python", "core", "tools", "compiler", "examples", "models", "tensorboard", "lite", "compat")

#: A function's parameters in each release that had it; None where it may have taken any keyword.
Signatures = Dict[str, Optional[List[str]]]


def keywords_of(signature: Optional[List[str]]) -> Optional[List[str]]:
    if signature is None or any(parameter.startswith("**") for parameter in signature):
        return None
    return [parameter.partition("=")[0] for parameter in signature if not parameter.startswith("*")]


def rows_of(signatures: Signatures) -> Iterator[Tuple[str, str, str]]:
    versions = list(signatures)
    for keyword in sorted({keyword for keywords in signatures.values() for keyword in keywords or ()}):
        taking = [version for version, keywords in signatures.items() if keywords is None or keyword in keywords]
        # The span of the function's own name is known already, so the row tells only what the keyword adds.
        first = taking[0] if taking[0] != versions[0] else OLD_VERSIONS[0]
        last = taking[-1] if taking[-1] != versions[-1] else OLD_VERSIONS[-1]
        if (first, last) != (OLD_VERSIONS[0], OLD_VERSIONS[-1]):
            yield keyword, first, last


def main(folder: Path) -> None:
    functions: Dict[str, Signatures] = defaultdict(dict)
    for version, survey in read_old(folder).items():
        for module, records in survey.items():
            if module.partition(".")[0] in _PRIVATE or "python" in module.split("."):
                continue
            for name, record in records.items():
                if "id" in record and not name.startswith("_"):
                    functions[f"{module}.{name}".lstrip(".")][version] = keywords_of(record["signature"])
    lines = ["\t".join([path, *row]) + "\n" for path in sorted(functions) for row in rows_of(functions[path])]
    (PACKAGE / "history" / "keywords.tsv.gz").write_bytes(gzip.compress("".join([_HEADER, *lines]).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
