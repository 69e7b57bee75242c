"""The table of functions and constants, a file to a family. table.py says how to add one."""

from typing import TYPE_CHECKING

from astragal.functions.constants import *  # noqa: F403
from astragal.functions.exponential import *  # noqa: F403
from astragal.functions.formulas import substitute as substitute
from astragal.functions.gammas import *  # noqa: F403
from astragal.functions.hyperbolic import *  # noqa: F403
from astragal.functions.integers import *  # noqa: F403
from astragal.functions.pfq import *  # noqa: F403
from astragal.functions.table import ROWS
from astragal.functions.trigonometric import *  # noqa: F403
from astragal.functions.zetas import *  # noqa: F403

if not TYPE_CHECKING:  # a type checker cannot read the table, and takes every name above instead
    __all__ = sorted([*(name for name, found in ROWS.items() if found.is_public), "substitute"])
