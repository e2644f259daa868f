"""The options under which old code runs."""

import dataclasses
import json
from typing import Optional, Tuple


@dataclasses.dataclass(frozen=True)
class Settings:
    """See `tf1compat.install` for the meaning of each field."""

    emulate: Optional[str] = None
    legacy: Tuple[str, ...] = ()
    modern: Tuple[str, ...] = ()
    strict: bool = False
    python2: bool = False
    fast: bool = False
    cache_runs: bool = True
    verbose: bool = False

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        fields = json.loads(text)
        fields.update(legacy=tuple(fields["legacy"]), modern=tuple(fields["modern"]))
        return cls(**fields)
