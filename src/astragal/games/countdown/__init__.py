from astragal.games.countdown.game import Countdown

__all__ = ["Countdown"]
