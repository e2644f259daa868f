"""The calls for which the emulation is known to differ from an old release.

`known_gaps/TABLE.txt` has lines of `versions | aspects | call | reason`. differences.py defines the aspects. Where
numbers or seeds differ, the reason is followed by `[warns: TEXT]` for each warning that tells the user so. TEXT is the
part of its message that names the call.
"""

import collections
import re

from tests.conformance.suite import HERE, lines_of

Gap = collections.namedtuple("Gap", "aspects warnings")


def known_gaps():
    """Return the gaps by (table, version, call)."""
    gaps = {}
    for path in sorted(HERE.glob("known_gaps/*.txt")):
        for line in lines_of(path):
            # A call may hold the separator too, as an operator.
            versions, aspects, *call, reason = line.split(" | ")
            for version in versions.split():
                warnings = re.findall(r"\[warns: (.+?)\]", reason)
                gaps[path.stem, version, " | ".join(call)] = Gap(set(aspects.split()), warnings)
    return gaps
