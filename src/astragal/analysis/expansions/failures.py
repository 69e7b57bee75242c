"""Why an expansion was not found. None of these claims anything about the function, except where it says so."""


class NoExpansion(Exception):
    """The function has a shape that no rule covers."""


class TooWide(NoExpansion):
    """Something that must be small is not yet so. Closer to the end it may be."""


class Unsteady(TooWide):
    """Likewise, but it does not tend to zero."""


class TooShort(NoExpansion):
    """What matters is lost in the remainder. More terms may show it."""


class OnTheCut(NoExpansion):
    """A logarithm or a fractional power is taken of something whose real part is proved to be negative."""


class Diverges(Exception):
    """A sum or an integral is proved to diverge."""
