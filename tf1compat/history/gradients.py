"""The op types for which each release had a gradient of its own, so that a program could not register one."""

import functools
import json
from pathlib import Path
from typing import Dict, Optional

from tf1compat.versions import Version


def taken_since(name: str) -> Optional[Version]:
    """Return the first release whose registry had `name`, or None if none up to 1.15 had it."""
    return _first_releases().get(name)


@functools.lru_cache(maxsize=None)
def _first_releases() -> Dict[str, Version]:
    added = json.loads(Path(__file__).with_name("gradients.json").read_bytes())
    return {name: Version.parse(version) for version, names in added.items() for name in names}
