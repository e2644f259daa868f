"""Damaging JSON documents, for the tests of the readers of files."""

from hypothesis import strategies as st

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["\ud800", "%%", "!"]),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(max_size=3), parts, max_size=2),
    max_leaves=4,
)


def with_a_part_replaced(data, document, value):
    """A copy of `document` with `value` at some place, which is most often a deep one."""
    if not (isinstance(document, (list, dict)) and document and data.draw(st.integers(0, 9))):
        return value
    key = data.draw(st.sampled_from(list(document) if isinstance(document, dict) else range(len(document))))
    changed = document.copy()
    changed[key] = with_a_part_replaced(data, document[key], value)
    return changed
