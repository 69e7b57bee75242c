"""A string beside a number."""

import math
import operator
from decimal import Decimal
from fractions import Fraction

import pytest

from astragal import Battle, Conjecture, Distribution, Estimate, InputError, Number, evaluate, given, inf, pi, q, sqrt

ORDERS = [operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.pow]


@pytest.mark.parametrize("operation", ORDERS + ARITHMETIC)
@pytest.mark.parametrize("text", ["1/2", "3", " 0.25 ", "2e0", "50%"])
def test_a_string_is_the_number_that_it_spells(operation, text):
    for x in (Number("1/2"), pi, *([] if operation is operator.mul else [Number(2)])):
        assert operation(x, text) == operation(x, Number(text))
        assert operation(text, x) == operation(Number(text), x)


def test_other_places():
    assert (Battle(2, 2).win() > "1/2") == (Battle(2, 2).win() > Fraction(1, 2))
    assert (Number(7) % "4", Number(7) % "3", Number(2) % "3", pi % "1") == (3, 1, 2, pi - 3)
    assert inf > "1e100"
    assert (q * "1/2" + "3" - "1")[:2] == [2, Fraction(1, 2)]


@pytest.mark.parametrize("operation", ORDERS + ARITHMETIC)
def test_a_string_that_is_no_number(operation):
    for operands in ((pi, "half"), ("half", pi)):
        with pytest.raises(InputError, match="'half' is not a number") as caught:
            operation(*operands)
        assert isinstance(caught.value, TypeError)


def test_a_label_still_repeats():
    assert "-" * Number(3) == Number(3) * "-" == "---"
    assert "0" * Number(3) == "000"


@pytest.mark.filterwarnings("error")
def test_equality_is_false_and_warns_where_that_misleads():
    half = Number("1/2")
    assert half not in ["win", "", "1/0", "1/3", "i"]
    assert half not in {"1/2"}
    assert half != "0.4"
    for x, text in ((half, "1/2"), (half, "0.50"), (sqrt(2) ** 2, "2"), (given("0.5"), "1/2")):
        for operation in (operator.eq, operator.ne):
            for operands in ((x, text), (text, x)):
                with pytest.warns(UserWarning, match="write Number"):
                    assert operation(*operands) == (operation is operator.ne)


def test_in_expressions():
    assert evaluate('1/2 < "2/3" < 1 <= "1" and 2 * "3" + "1/2" == 13/2 and 1 not in ["a", "2"] and "10" < "9"')
    for text in '1 == "1"', '2 in ["2"]':
        with pytest.warns(UserWarning, match="write Number"):
            assert evaluate(text) is False
    with pytest.raises(InputError, match="not a number"):
        evaluate('1/2 < "a"')


def test_distributions():
    law = Distribution({1: 1, Fraction(1, 2): 3})
    assert (law["1"], law["0.5"], law["2"], law["one"]) == (0.25, 0.75, 0, 0)
    assert "1/2" in law
    assert Distribution({"1": 1, 1: 3})["1"] == 0.25
    spellings = [0.1, Fraction(1, 10), Number("1/10"), Decimal("0.1")]
    for outcome in spellings:
        law = Distribution({outcome: 1, 2: 3})
        assert [law[asked] for asked in [*spellings, "1/10"]] == [0.25] * 5
        assert [law[asked] for asked in (Number("0.1") + Number("1e-30"), 10**400, math.nan, pi)] == [0] * 4
    assert Distribution({"9": 1, "10": 1}).quantile("1/2") == "9"
    assert list(Distribution({pi: 1, "never": 1, "i": 1})) == [pi, "never", "i"]
    with pytest.raises(InputError, match="in order"):
        Distribution({1: 1, "never": 1}).quantile("1/2")


@pytest.mark.parametrize("record", [Estimate(0.5, 0.4, 0.6, 0.05, 100, 0), Conjecture("0.5", "a fit")])
@pytest.mark.parametrize("operation", ORDERS + ARITHMETIC)
def test_records_say_why_not(record, operation):
    for other in ("1/2", 1, pi):
        for operands in ((record, other), (other, record)):
            with pytest.raises(InputError, match="no order and no arithmetic"):
                operation(*operands)


def test_a_float_and_its_decimal_are_one_outcome():
    law = Distribution({0.1: 1, Number("1/10"): 1, 0.5: 2})
    assert len(law) == 2
    assert law[0.1] == law["1/10"] == law[0.5] == Number("1/2")
