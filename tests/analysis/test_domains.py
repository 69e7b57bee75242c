"""No part of an interval, and no term of a sum, is dropped."""

import pytest

from astragal import DomainError, InputError, Number, Undecided, evaluate, integral, maximum


@pytest.mark.parametrize(
    "text",
    [
        "maximum(lambda x: sqrt(x^2 - 1/100), -1, 2)",
        "minimum(lambda x: acos(x*(1 + 1e-60)), 0, 1)",
        "maximum(lambda x: 0*log(x^2 - 1e-30), -1, 2)",
        "roots(lambda x: sqrt(x^2 - 1e-20) + 1, -1, 2)",
        "roots(lambda x: x^x + 5, -1, 1)",
        "integral(lambda x: sqrt(x - 1e-40), 0, 1)",
        "integral(lambda x: asin(x + 1e-50), 0, 1)",
        "integral(lambda x: sqrt(cos(x) + 1 - 1e-30), 0, 4)",
        "integral(lambda x: sqrt(x^(3/2) - x + 1/8), 0, 1)",
        "integral(lambda x: exp(-x)/(x - 300)^2, 0, inf)",
        "integral(lambda x: 1e-30*(x - 1e-5)^-2 + 1, 0, 1)",
        "infinite_sum(lambda k: 1/2^k/(k - 10^6), 1)",
        "infinite_sum(lambda k: 1/3^k/(k - 10^30)^2, 1)",
        "infinite_sum(lambda k: sqrt(10^9 - k)/2^k, 1)",
        "infinite_product(lambda k: 1 + 1/2^k/(k - 10^6), 1)",
    ],
)
def test_what_does_not_exist_is_never_a_number(text):
    with pytest.raises((DomainError, Undecided)):
        repr(Number(evaluate(text)).digits(5))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("integral(lambda x: sqrt(1 - x^2), -1, 1)", "pi/2"),
        ("integral(lambda x: sqrt(x*(1 - x)), 0, 1)", "pi/8"),
        ("integral(lambda x: sqrt(1 - cos(x)), 0, pi)", "2*sqrt(2)"),
        ("integral(lambda x: sqrt(2 - x^2), 0, sqrt(2))", "pi/2"),
        ("integral(lambda x: sqrt(cosh(x) - 1), 0, 1)", "sqrt(8)*(cosh(1/2) - 1)"),
        ("integral(lambda x: sqrt(x - floor(x)), 0, 3)", "2"),
        ("integral(lambda x: sqrt((x + 1) % 2), 0, 2)", "sqrt(32)/3"),
        ("integral(lambda x: sqrt(sqrt(x) - x), 0, 1)", "pi/8"),
        ("maximum(lambda x: sqrt(x - x^(3/2)), 0, 1)", "2/sqrt(27)"),
        ("integral(lambda x: sqrt(ceil(x) - x), 0, 3)", "2"),
        ("integral(acos, -1, 1)", "pi"),
        ("maximum(lambda x: x + sqrt(1 - x^2), -1, 1)", "sqrt(2)"),
        ("roots(lambda x: sqrt(1 - x^2) - x, -1, 1)[0]", "sqrt(1/2)"),
    ],
)
def test_a_function_may_touch_the_edge_of_a_domain(text, value):
    x = evaluate(text)
    assert x.standing == "enclosed"
    assert x.digits(15) == evaluate(value).digits(15)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("integral(lambda x: sqrt(tan(x)), 0, pi/2)", "pi/sqrt(2)"),
        ("integral(lambda x: sqrt(-log(x)), 0, 1)", "sqrt(pi)/2"),
        ("infinite_sum(lambda k: (1 + (-1)^k)^2/3^k/sqrt(k), 1)", "sqrt(8)*polylog(1/2, 1/9)"),
    ],
)
def test_looking_for_trouble_refuses_nothing_that_exists(text, value):
    assert evaluate(text).digits(12) == evaluate(value).digits(12)


def test_zeta_is_searched_across_zero():
    assert evaluate("minimum(zeta, -1, 0)") == -0.5
    assert evaluate("derivative(zeta, 0)").digits(30) == evaluate("-log(2*pi)/2").digits(30)


def test_a_negative_base_with_a_whole_exponent_is_not_dropped():
    assert [str(root) for root in evaluate("roots(lambda x: x^floor(x + 2) + 1/2, -3/4, 1)")] == ["-1/2"]


@pytest.mark.parametrize(
    "look", [lambda x: x.exact, lambda x: x.standing == "exact", lambda x: x in {1, 2}, float, str]
)
@pytest.mark.parametrize("tool", [integral, maximum])
def test_a_function_that_looks_at_its_variable_is_not_traced_as_if_it_had_not(tool, look):
    def swallowing(x):
        try:
            return x if look(x) else 2 * x
        except Exception:
            return 3 * x

    with pytest.raises(InputError):
        tool(swallowing, 0, 3)
