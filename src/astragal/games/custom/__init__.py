from astragal.games.custom.game import Game

__all__ = ["Game"]
