from astragal.games.daleks.board import DaleksBoard
from astragal.games.daleks.game import Daleks

__all__ = ["Daleks", "DaleksBoard"]
