"""Writing a generated section into a page of the manual."""

import re
from pathlib import Path

_DOCS = Path(__file__).parent.parent / "docs"


def replace_section(page: str, name: str, text: str) -> None:
    """Put `text` between the lines `<!-- NAME -->` and `<!-- end of NAME -->` of a page in docs/."""
    path, start, end = _DOCS / page, f"<!-- {name} -->", f"<!-- end of {name} -->"
    content, count = re.subn(f"(?s){start}.*{end}", lambda _: f"{start}\n{text}\n\n{end}", path.read_text("utf-8"))
    if not count:
        raise SystemExit(f"{path} lacks the lines {start} and {end}")
    path.write_text(content, "utf-8")
