"""The constants that FLINT knows."""

from flint import arb

from astragal.functions.table import row


@row(latex=r"\pi", sympy="pi")
def pi() -> arb:
    return arb.pi()


@row(latex=r"\gamma", sympy="EulerGamma")
def euler_gamma() -> arb:
    return arb.const_euler()


@row(latex="G", sympy="Catalan")
def catalan() -> arb:
    return arb.const_catalan()
