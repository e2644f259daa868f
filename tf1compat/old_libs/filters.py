"""The filters of `warnings`, for old code. Its blanket `filterwarnings("ignore")` was never meant for our warnings."""

import functools
import warnings
from typing import Any, Callable

from tf1compat.errors import Tf1compatWarning


def _sparing_ours(add_filter: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(add_filter)
    def sparing(action: str, *arguments: Any, **options: Any) -> None:
        ours = [entry for entry in warnings.filters if Tf1compatWarning in getattr(entry[2], "__mro__", ())]
        add_filter(action, *arguments, **options)
        _, message, category, _, _ = warnings.filters[0]
        if action == "ignore" and message is None and category in (Warning, UserWarning):
            warnings.filters[:0] = [*ours, ("default", None, Tf1compatWarning, None, 0)]  # type: ignore[index]

    return sparing


filterwarnings = _sparing_ours(warnings.filterwarnings)
simplefilter = _sparing_ours(warnings.simplefilter)
