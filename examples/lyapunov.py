"""Is best play in countdown chaotic? Estimate its Lyapunov exponent in floats: python examples/lyapunov.py 5 7

The last few values, up to a constant and a scale, are a direction. This follows a small change in that direction, and
prints the mean logarithm of its growth in a step. It is evidence, not proof.
"""

import sys
from math import hypot, log, sin


def exponent(dice, steps=1_000_000):
    window, change, total = [0.0] * (max(dice) - 1) + [1.0], [sin(i * i + 1) for i in range(max(dice))], 0.0
    for _ in range(steps):
        die = max(dice, key=lambda d: sum(window[-d:]) / d)
        window, change = ([value - sum(x[-die:]) / die for value in x[1:]] + [0.0] for x in (window, change))
        size = hypot(*window)
        window = [value / size for value in window]
        along = sum(a * b for a, b in zip(window, change))
        change = [b - along * a for a, b in zip(window, change)]
        growth = hypot(*change)
        change, total = [value / growth for value in change], total + log(growth / size)
    return total / steps


if __name__ == "__main__":
    print(f"{exponent([int(die) for die in sys.argv[1:]]):.6f}")
