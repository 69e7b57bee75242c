"""The named constants."""

from flint import arb, fmpq

from astragal.functions.table import row
from astragal.numbers.number import Number


@row(latex=r"\pi", sympy="pi")
def pi() -> arb:
    return arb.pi()


@row(latex=r"\gamma", sympy="EulerGamma")
def euler_gamma() -> arb:
    return arb.const_euler()


@row(latex="G", sympy="Catalan")
def catalan() -> arb:
    return arb.const_catalan()


@row(latex="A")
def glaisher() -> arb:
    return arb.const_glaisher()


@row(latex="K_0")
def khinchin() -> arb:
    return arb.const_khinchin()


@row(latex=r"\varphi", sympy="GoldenRatio", composite=True)
def golden_ratio() -> Number:
    return (1 + Number(5) ** fmpq(1, 2)) / 2
