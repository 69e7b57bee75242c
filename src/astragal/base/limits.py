"""Every stated limit. Sizes are estimated before the work, because FLINT aborts when memory runs out."""

import os
import sys
from dataclasses import dataclass

from flint import fmpz

from astragal.base.errors import LimitError


@dataclass(frozen=True)
class Limit:
    most: int
    what: str

    def require(self, amount: float | fmpz) -> None:
        if amount > self.most:
            digits = str(fmpz(int(amount)))
            shown = f"{int(digits):,}" if len(digits) < 16 else f"about 10^{len(digits) - 1}"
            raise LimitError(f"too many {self.what}: {shown}, and the limit is {self.most:,}")


DIGITS = Limit(1_000_000, "digits to print")
EXACT_DIGITS = Limit(10_000_000, "digits in an exact number")
TERMS = Limit(2_000_000, "terms of a series")
STEPS = Limit(2_000, "steps to try for a congruence")
UNKNOWNS = Limit(500, "products in a relation among series")
SUM_INDICES = Limit(8, "indices in a sum of series")
SUM_POINTS = Limit(5_000_000, "terms to add in a sum of series")
Z_RESIDUES = Limit(10_000, "residue classes of powers of z")
ROOT_OF_Q = Limit(10_000, "steps of q^(1/k) to one power of q")
EISENSTEIN_WEIGHT = Limit(1_000, "units of weight in an Eisenstein series")
PROOF_TERMS = Limit(1_000, "products in a statement to prove, once it is multiplied out")
PROOF_PAIRS = Limit(40_000, "pairs of products in one step of multiplying it out")
PRODUCT_PERIOD = Limit(20_000, "exponents in the period of a product to reason with")
GROUP_INDEX = Limit(500_000, "cosets of a modular group")
CUSP_ORDERS = Limit(200_000, "orders at cusps to compute for a proof")
PROOF_WORK = Limit(2_000_000_000, "bits in all the series that a proof multiplies, as estimated")
CERTIFICATE_TEXT = Limit(100_000, "characters in a formula in a certificate")
ITEMS = Limit(10_000_000, "items in a range or loop")
SYMBOLIC_POWER = Limit(10_000, "factors in a power of a symbol")
NESTING = Limit(100, "levels of nesting in an expression")
EXPRESSION_LENGTH = Limit(1_000_000, "characters in an expression")
FORMULA_LENGTH = Limit(20_000, "characters in a formula in LaTeX")
FORMULA_DEPTH = Limit(50, "levels of nesting in a formula in LaTeX")
FORMULA_STEPS = Limit(25_000, "factors in a formula in LaTeX, with its definitions written out")
READING_LENGTH = Limit(100_000, "characters in the expression that a formula in LaTeX stands for")
FORMULA_SECONDS = Limit(8, "seconds for a relation in a manuscript, unless --budget says otherwise")
MACRO_STEPS = Limit(100_000, "tokens that one use of a macro may grow to")
MANUSCRIPT_TOKENS = Limit(3_000_000, "tokens in a manuscript, with its macros and the files that it includes")
INCLUDE_DEPTH = Limit(16, "files included one inside another")
INCLUDES = Limit(1_000, "files that a manuscript includes")
FILE_BYTES = Limit(500_000_000, "bytes in an input file")
TABLE_CELLS = Limit(1_000_000, "cells in a table")
EXACT_TERMS = Limit(100_000, "steps to a Bernoulli number")
POLYNOMIAL_DEGREE = Limit(5_000, "degrees of a Bernoulli polynomial")
STIELTJES_INDEX = Limit(1_000_000, "Stieltjes constants")
ZETA_STEPS = Limit(1_000_000, "units by which the second argument of zeta is below zero")
MULTIZETA_WEIGHT = Limit(1_000, "units of weight in a multiple zeta value")
CONDUCTOR = Limit(1_000_000, "residues of a Dirichlet character")
FACTORED_DIGITS = Limit(50, "digits in a number to factor")
CONTINUED_PARAMETER = Limit(300, "units in a parameter of a hypergeometric function that is continued")
ALGEBRAIC_DEGREE = Limit(1_024, "degrees of a polynomial on the way to a minimal one")
LOCAL_FACTORS = Limit(160, "small factors, modulo a prime, of a polynomial on the way to a minimal one")
SUM_TERMS = Limit(10_000_000, "terms of an infinite sum")
NESTED_LEVELS = Limit(4, "infinite sums, infinite products and integrals one inside another")
COUPLED_LEVELS = Limit(4, "coupled levels of sums and integrals, where an infinite or numerical one counts twice")
IDENTIFY_DIGITS = Limit(10_000, "digits in a search for a closed form")
RELATION_TERMS = Limit(60, "numbers in a relation")
OWN_CONSTANTS = Limit(15, "constants of your own")
PAGE_SECONDS = Limit(120, "seconds for an answer on the page, unless --timeout says otherwise")
PAGE_MEMORY = Limit(4_000_000_000, "bytes of memory for an answer on the page")
PAGE_INPUT = Limit(10_000_000, "bytes in a question to the page")
PAGE_OUTPUT = Limit(10_000_000, "characters in one part of an answer on the page")
PAGE_ROWS = Limit(2_000, "rows in a table on the page")

COUNTDOWN_SIDES = Limit(1_000, "sides on a countdown die")
COUNTDOWN_STEPS = Limit(1_000_000, "countdown steps without a proved period")
COUNTDOWN_FACE = Limit(1_000, "points on one face of a countdown die")
LONG_PERIOD_SIDES = Limit(30, "sides on a countdown die in the search for a long period")
LONG_PERIOD_HORIZON = Limit(3_000_000, "countdown steps within which to search for a long period")
BRANCHING_FACE = Limit(1_000, "dice from one branching face")
BRANCHING_ROLLS = Limit(10_000_000, "branching rolls to follow one by one")
BRANCHING_SERIES = Limit(5_000, "dice in a chance that needs a series of enclosures")
BRANCHING_SPECIAL_SERIES = Limit(150, "terms in the series of a generating function with sinh, polylog or the like")
BRANCHING_SERIES_WORK = Limit(100_000, "terms in the series of all the branching rolls")
BRANCHING_FORMULA = Limit(1_100, "factors in one term of a branching formula")
BRANCHING_FORMULA_DICE = Limit(100, "dice in a chance with symbolic weights")
BRANCHING_FORMULA_TERMS = Limit(20_000, "terms in a branching formula")
LAW_DIGITS = Limit(300_000_000, "digits in all the chances of a distribution")
DALEKS_TERMS = Limit(10_000_000, "terms or rows of the Daleks sum")
DALEKS_BOARD = Limit(200, "rows on a Daleks board or in a formula")
BATTLE_TROOPS = Limit(20_000, "troops in an army")
BATTLE_CELLS = Limit(20_000_000, "pairs of armies to try")
BATTLE_DICE = Limit(10, "dice that one army rolls")
BATTLE_SIDES = Limit(200, "sides on a battle die")
GAME_STATES = Limit(2_000_000, "states in your own game, unless max_states says otherwise")
GAME_TURNS = Limit(1_000_000, "turns of your own game to follow one by one")
ATLAS_SETS = Limit(1_000_000_000, "sets of dice in an atlas")
GAMES = Limit(10**15, "games in a simulation")
SIMULATED_AT_ONCE = Limit(10_000_000, "games that must roll their own dice")
SIMULATED_STEPS = Limit(10_000_000_000, "cells in a simulation of boards")


def require_exact_bits(bits: int | fmpz) -> None:
    EXACT_DIGITS.require(bits * 30103 // 100000)


def require_memory(size: float, purpose: str) -> None:
    """Refuse work that would take `size` bytes, if this process cannot have them."""
    if size > 2**27 and size > (available := spare_memory()):
        raise LimitError(f"{purpose} needs about {size / 1e9:,.1f} GB, and {available / 1e9:.1f} GB is available")


def spare_memory() -> int:
    try:
        import resource
    except ImportError:  # Windows does not say: assume a modest machine.
        return 2**33
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    allowed = resource.getrlimit(resource.RLIMIT_AS)[0]
    return physical if allowed == resource.RLIM_INFINITY else min(physical, allowed - _taken())


def _taken() -> int:
    """The address space in use, which counts against `ulimit -v`. Only Linux says."""
    try:
        with open("/proc/self/statm") as sizes:
            return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


def limit_memory(more: int) -> None:
    """Let this process take at most so many more bytes. Only Linux obeys."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(
            resource.RLIMIT_AS, (_taken() + min(more, spare_memory()), resource.getrlimit(resource.RLIMIT_AS)[1])
        )
