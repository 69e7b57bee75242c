import mpmath
import pytest
import sympy

from astragal import given, pi


@pytest.mark.parametrize("digits", [5, 12, 40])
def test_a_binary_float_has_only_the_digits_that_it_was_made_with(digits):
    with mpmath.workdps(digits):
        floats = [sympy.N(sympy.pi, digits), +mpmath.pi]
    for x in floats:
        shown = given(x).digits(60)
        assert digits - 2 <= len(shown) - 1 <= digits
        assert shown == pi.digits(len(shown) - 1)
