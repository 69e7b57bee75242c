import mpmath
import pytest
import sympy

from astragal import given, pi, sqrt


@pytest.mark.parametrize("digits", [5, 13, 40])
def test_a_binary_float_has_only_the_digits_that_it_was_made_with(digits):
    with mpmath.workdps(digits):
        numbers = [given(sympy.N(sympy.pi, digits)), given(+mpmath.pi)]
    for x in numbers:
        shown = x.digits(60)
        assert digits - 2 <= len(shown) - 1 <= digits
        assert shown == pi.digits(len(shown) - 1)


@pytest.mark.parametrize("digits", [3, 5, 13, 14, 15, 16, 30])
def test_a_given_float_holds_the_truth(digits):
    for n in (2, 3, 5, 7, 99, 101):
        with mpmath.workdps(digits):
            numbers = [given(sympy.N(sympy.sqrt(n), digits)), given(mpmath.sqrt(n))]
        assert all(x.to_flint().overlaps(sqrt(n).to_flint(60)) for x in numbers)
