from astragal.games.branching.game import Branching

__all__ = ["Branching"]
