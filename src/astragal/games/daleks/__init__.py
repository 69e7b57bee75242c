from astragal.games.daleks.game import Daleks

__all__ = ["Daleks"]
