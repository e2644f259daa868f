import pytest

from tf1compat.numerics.pairing import Candidate, pair


def candidates(names):
    return [Candidate(name, name.isupper(), name) for name in names.split()]


@pytest.mark.parametrize(
    "left, right, expected",
    [
        ("a b", "b a", "a b"),
        ("x y", "p q", "p q"),
        ("one/w two/w", "model/two/w model/one/w", "model/one/w model/two/w"),
        ("dense/kernel dense_1/kernel", "dense_1/kernel dense_2/kernel", "dense_1/kernel dense_2/kernel"),
        ("biases bn/beta bn/gamma", "bias n/gamma n/beta", "bias n/beta n/gamma"),
        ("x Y", "P q", "q P"),
    ],
)
def test_partners(left, right, expected):
    partners = dict(pair(candidates(left), candidates(right)).pairs)
    assert [partners[name] for name in left.split()] == expected.split()


def test_what_is_left_over():
    assert pair(candidates("a b"), candidates("b C")) == ([("b", "b")], ["a"], ["C"])
