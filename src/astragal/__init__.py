"""Astragal: the exact mathematics of games of chance. Every number states its standing."""

__version__ = "0.1.0"

from astragal import games, numbers, series
from astragal.base.errors import AstragalError, DomainError, InputError, LimitError, Undecided
from astragal.files.atlas import atlas
from astragal.files.sequences import read_sequence
from astragal.games import *  # noqa: F403
from astragal.language.vocabulary import evaluate
from astragal.numbers import *  # noqa: F403
from astragal.paper.build import build
from astragal.paper.claims import check, errata
from astragal.paper.interactive import Table
from astragal.series import *  # noqa: F403

# The mathematical names are declared once, in the `__all__` of their layers, which is also the vocabulary of
# expressions.
__all__ = [
    "AstragalError",
    "DomainError",
    "InputError",
    "LimitError",
    "Table",
    "Undecided",
    "atlas",
    "build",
    "check",
    "errata",
    "evaluate",
    "read_sequence",
]
__all__ += numbers.__all__
__all__ += series.__all__
__all__ += games.__all__
