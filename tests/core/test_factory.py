from fractions import Fraction

import pytest

from coir import Factory, UnknownNameError, UsageError


@pytest.fixture
def factory():
    factory = Factory("thing")
    factory.register("table", dict)
    return factory


def test_any_argument_reaches_the_maker(factory):
    assert factory.create("table", name="x") == {"name": "x"}


def test_a_maker_given_as_text_is_imported_only_when_used(factory):
    factory.register("absent", "no_such_module:Thing")
    factory.register("ratio", "fractions:Fraction")
    assert factory.create("ratio", 1, 2) == Fraction(1, 2)
    assert list(factory) == ["table", "absent", "ratio"]


def test_names_are_checked(factory):
    with pytest.raises(UnknownNameError, match=r"no thing named 'tabel'. Did you mean 'table'"):
        factory.create("tabel")
    with pytest.raises(UsageError, match="already a thing"):
        factory.register("table", list)
