from astragal.games.battle.game import Battle

__all__ = ["Battle"]
