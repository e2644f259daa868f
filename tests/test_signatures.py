import pytest

from tf1compat.signatures import OldSignature, earlier_order, wrapped


def today(x, axis=0, keepdims=False, name=None):
    return x, axis, keepdims, name


@pytest.mark.parametrize(
    ("signature", "args", "kwargs", "expected"),
    [
        (OldSignature("_ _ name"), (1, 2, "n"), {}, (1, 2, False, "n")),
        (OldSignature("_ _ name"), (1,), {"keepdims": True}, (1, 0, True, None)),
        (OldSignature("dim x", renamed={"dim": "axis"}), (2, 1), {}, (1, 2, False, None)),
        (OldSignature(renamed={"keep_dims": "keepdims"}), (1, 2), {"keep_dims": True}, (1, 2, True, None)),
        (OldSignature("_ size axis", ignored="size"), (1, 9, 2), {}, (1, 2, False, None)),
        (OldSignature(defaults={"axis": -1}), (1,), {}, (1, -1, False, None)),
        (OldSignature(defaults={"axis": -1}), (1, 2), {}, (1, 2, False, None)),
        (OldSignature(defaults={"axis": -1}), (1,), {"axis": 2}, (1, 2, False, None)),
    ],
)
def test_an_old_call_arrives_in_the_present_form(signature, args, kwargs, expected):
    assert signature(today, *args, **kwargs) == expected


def test_the_earlier_order_follows_from_what_was_inserted_or_removed():
    assert earlier_order(today, without="keepdims") == "_ _ name"
    assert earlier_order(today, adding=("size", "axis")) == "_ size axis keepdims name"


def test_a_wrapped_class_is_a_subclass_that_takes_the_old_call():
    class Reader:
        def __init__(self, size, hop=1, name=None):
            self.settings = size, hop, name

    old_class = wrapped(Reader, OldSignature("_ name", defaults={"hop": 5}))
    assert old_class(3, "n").settings == (3, 5, "n") and issubclass(old_class, Reader)
