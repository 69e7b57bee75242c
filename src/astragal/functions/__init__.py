"""The table of functions and constants, a file to a family. table.py says how to add one."""

from typing import TYPE_CHECKING

from astragal.functions.bessels import *  # noqa: F403
from astragal.functions.constants import *  # noqa: F403
from astragal.functions.dirichlet import *  # noqa: F403
from astragal.functions.elliptic import *  # noqa: F403
from astragal.functions.exactly import minimal_polynomial as minimal_polynomial
from astragal.functions.exponential import *  # noqa: F403
from astragal.functions.formulas import substitute as substitute
from astragal.functions.gammas import *  # noqa: F403
from astragal.functions.harmonics import *  # noqa: F403
from astragal.functions.hyperbolic import *  # noqa: F403
from astragal.functions.incomplete import *  # noqa: F403
from astragal.functions.integers import *  # noqa: F403
from astragal.functions.modular import *  # noqa: F403
from astragal.functions.pfq import *  # noqa: F403
from astragal.functions.planar import *  # noqa: F403
from astragal.functions.polylogs import *  # noqa: F403
from astragal.functions.table import ROWS
from astragal.functions.trigonometric import *  # noqa: F403
from astragal.functions.zetas import *  # noqa: F403

if not TYPE_CHECKING:  # a type checker cannot read the table, and takes every name above instead
    __all__ = sorted([*(name for name, found in ROWS.items() if found.is_public), "minimal_polynomial", "substitute"])
