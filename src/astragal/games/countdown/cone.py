"""A thin cone around the direction that the orbit turns toward. Floats suggest it; integers confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import acb, acb_mat, arb, fmpq, fmpq_mat, fmpz

from astragal.base.scope import working
from astragal.games.countdown.dice import Dice, Die
from astragal.games.countdown.orbit import follow
from astragal.games.countdown.span import Span, primitive

Vector = list[fmpz]


@dataclass(frozen=True)
class Cone:
    """The cone on 2^thinness·v ± bᵢ, in a span's coordinates; with no bᵢ, the ray on v.

    The word is optimal throughout it, and `repeats` of the word map it into itself.
    """

    axes: list[Vector]  # v, then the bᵢ
    thinness: int
    repeats: int

    def generators(self) -> list[Vector]:
        v, *rest = self.axes
        if not rest:
            return [v]
        return [[(x << self.thinness) + side * y for x, y in zip(v, b)] for b in rest for side in (1, -1)]

    def weights(self, point: fmpq_mat) -> Vector | None:
        """Return weights ≥ 0 on the generators that give a positive multiple of `point`, or None if it is outside."""
        along, *across = fmpq_mat(self.axes).transpose().solve(point).entries()
        slack = along / 2**self.thinness - sum((abs(c) for c in across), fmpq(0))
        if slack <= 0:
            return None
        if not across:
            return primitive([slack])
        share = slack / (2 * len(across))
        return primitive([max(side * c, 0) + share for c in across for side in (1, -1)])

    def images(self, span: Span) -> list[Vector | None]:
        power = span.matrix**self.repeats
        return [self.weights(power * fmpq_mat([g]).transpose()) for g in self.generators()]


class WholeSpan(Cone):
    """The cone on ± each axis. It serves where all the dice tie throughout the span, however the orbit turns."""

    def generators(self) -> list[Vector]:
        return [[side * x for x in axis] for axis in self.axes for side in (1, -1)]

    def weights(self, point: fmpq_mat) -> Vector:
        along = fmpq_mat(self.axes).transpose().solve(point).entries()
        return primitive([max(side * c, fmpq(0)) for c in along for side in (1, -1)])


def find_cone(dice: Dice, word: Sequence[Die], span: Span, point: fmpq_mat, most_repeats: int) -> Cone | None:
    """Return a cone that the orbit of `point` seems bound for, or None if the word's period looks false."""
    size = len(span.pivots)
    if not any(any(follow(word, window, dice)[1]) for window in span.basis):
        return WholeSpan([[fmpz(i == j) for j in range(size)] for i in range(size)], thinness=0, repeats=1)
    if size == 1:
        return _thinned(dice, word, span, [primitive(point.entries())], 1, 0) if span.matrix[0, 0] > 0 else None
    for bits in (64, 256, 1024, 4096):
        axes, repeats = _eigenbasis(span.matrix, bits, most_repeats)
        if not repeats:
            return None
        if len(axes) != size or fmpq_mat(axes).det() == 0:
            continue
        if fmpq_mat(axes).transpose().solve(point)[0, 0] < 0:
            axes[0] = [-x for x in axes[0]]
        cone = _thinned(dice, word, span, axes, repeats, bits // 2)
        if cone is None:
            return None
        if cone.thinness <= bits // 2 and None not in cone.images(span):
            return cone
    return None


def _thinned(dice: Dice, word: Sequence[Die], span: Span, axes: list[Vector], repeats: int, most: int) -> Cone | None:
    """Make the cone so thin that each rival die is strictly behind on all of it, or level on all of it.

    Return None if a rival is clearly ahead on v, and a thinness above `most` if v is too rough to tell.
    """
    margins = [follow(list(word) * repeats, span.window(axis), dice)[1] for axis in axes]
    thinness = 0
    for on_axis, *across in zip(*margins):
        sideways = max(map(abs, across), default=fmpz(0))
        if on_axis > 0:
            thinness = max(thinness, sideways.bit_length() - on_axis.bit_length() + 1)
        elif -on_axis << most > sideways:
            return None
        elif sideways:
            thinness = max(thinness, most + 1)
    return Cone(axes, thinness, repeats)


def _eigenbasis(matrix: fmpq_mat, bits: int, most_repeats: int) -> tuple[list[Vector], int]:
    """Return a real eigenbasis rounded to `bits`, dominant vector first, and a power of the matrix that should
    shrink the rest in the 1-norm. The power is 0 if the dominant eigenvalue is not simple and positive."""
    with working(2 * bits + max(entry.height_bits() for entry in matrix.entries())):
        values, vectors = acb_mat(matrix).eig(right=True, algorithm="approx")
        order = sorted(range(len(values)), key=lambda i: -abs(values[i]).mid())
        top = values[order[0]]
        if not (_is_real(top, bits) and top.real > 0):
            return [], 0
        axes, repeats = [], 1
        for i in order:
            column = [vectors[row, i] for row in range(len(values))]
            largest = max(column, key=lambda z: abs(z).mid())
            column = [z / largest for z in column]
            is_real = _is_real(values[i], bits)
            if is_real:
                axes.append(_rounded([z.real for z in column], bits))
            elif values[i].imag > 0:
                axes.append(_rounded([z.real for z in column], bits))
                axes.append(_rounded([z.imag for z in column], bits))
            enough = 0.999 if is_real else 0.7  # a rotation can stretch the 1-norm by √2
            while i != order[0] and not abs(values[i] / top) ** repeats < enough:
                repeats += 1
                if repeats > most_repeats:
                    return [], 0
        return axes, repeats


def _is_real(z: acb, bits: int) -> bool:
    return bool(abs(z.imag) <= abs(z.real) / 2**bits)


def _rounded(vector: list[arb], bits: int) -> Vector:
    return [(x * 2**bits).mid().floor().fmpz() if x.is_finite() else fmpz(0) for x in vector]
