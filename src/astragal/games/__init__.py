"""The games. No game knows another."""

from astragal.games.battle import Battle
from astragal.games.branching import Branching
from astragal.games.countdown import Countdown
from astragal.games.custom import Game
from astragal.games.daleks import Daleks, DaleksBoard

__all__ = ["Battle", "Branching", "Countdown", "Daleks", "DaleksBoard", "Game"]
