"""The points at which a statement with free variables is tried: plain ones, within the range that is printed."""

import ast
import random
import re
from collections.abc import Iterator
from contextlib import suppress

from astragal.base.errors import AstragalError
from astragal.claims.manuscripts.ranges import Range
from astragal.language.evaluator import Expression, Names, extended
from astragal.language.latex.conditions import condition
from astragal.language.latex.reader import Reader
from astragal.language.latex.trees import mentions
from astragal.numbers.number import Number

Point = dict[str, Number]

# A slow formula is tried only at the first few, so those have both signs.
_REALS = "1/3 -3/5 3/5 7/4 -7/4 2 1/7 5/2 3 9/10 -2/7 4 9/2 1 -3 0 13/2 10 1/2 1/100 -9/10 -1 31/7 50".split()
_COMPLEX = [0.25 + 0.5j, 1.5 - 1j, 2.5 + 0.25j]
_WHOLE = [2, 3, 1, -1, 4, 5, 0, 6, 7, 8, 9, 10, 11, 12, -2, -3, *range(13, 45)]
_FAR = [101, 1000, 10_001]  # for a bound, which may hold for a long while
_PRIMES = [5, 7, 11, 13, 3, 2, 17, 19, 23, 29, 31, 37]
_USUALLY_WHOLE = re.compile(r"[jklmnN]|ell")
_DRAWS = 1200
_BEFORE_THE_ENDS = 6  # plain points, which make the plainest counterexamples


class Points:
    def __init__(self, read: Reader, printed: Range, names: Names, is_a_bound: bool) -> None:
        self.guessed: list[str] = []  # the ranges that were not printed, in words
        self.doubts: list[str] = []
        self.whole: set[str] = set()
        self._names, self._printed = names, printed
        self._is_a_bound, self._has_an_operator = is_a_bound, bool(read.features["operator"])
        self._reader = Reader(read.scope, free=dict(read.free), whole=set(read.whole), plain=read.plain)
        self._tests = self._read_conditions(read.free)
        self._pools = {name: self._pool(symbol, name) for symbol, name in read.free.items()}
        for symbol in read.free:
            if symbol.partition("_")[0] in printed.unclear:
                self.doubts.append(f"the text says no more about {symbol}")

    def __iter__(self) -> Iterator[Point]:
        rng, seen = random.Random(0), set()
        tests = list(map(Expression, self._tests))
        for turn in range(_DRAWS if all(self._pools.values()) else 0):
            if len(self._pools) == 1:
                point = {name: pool[turn % len(pool)] for name, pool in self._pools.items()}
            else:
                point = {name: rng.choice(pool[: 6 + turn // 4]) for name, pool in self._pools.items()}
            key = tuple(map(str, point.values()))
            if key not in seen and self._meets(tests, point):
                yield point
            seen.add(key)

    def _read_conditions(self, free: dict[str, str]) -> dict[str, set[str]]:
        """Return each condition that bears on the statement, with the variables in it."""
        tests = {}
        for chain in self._printed.conditions:
            if not any(mentions(side, symbol.partition("_")[0]) for side in chain.sides for symbol in free):
                continue
            try:
                text = condition(self._reader, chain)
            except AstragalError:
                self.doubts.append("a condition that was not read does not matter")
                continue
            variables = set(re.findall(r"\w+", text)) & set(self._reader.free.values())
            if variables <= set(free.values()):
                tests[text] = variables or {free[s] for s in free if mentions(chain.sides[0], s.partition("_")[0])}
            else:
                self.doubts.append("a condition on other symbols does not matter")
        return tests

    def _pool(self, symbol: str, name: str) -> list[Number]:
        words = self._printed.words_on(symbol)
        is_ranged = any(name in variables for variables in self._tests.values()) or words & {"real", "complex", "prime"}
        tests = [text for text, variables in self._tests.items() if variables == {name}]
        if not is_ranged:
            tests = ["0 < q < 1" if name == "q" else f"{name} > 0"]
        expressions = list(map(Expression, tests))
        pools = ([x for x in values if self._meets(expressions, {name: x})] for values in self._candidates(name, words))
        pool = next((pool for pool in pools if len(pool) > 1), [])
        if all(map(is_whole, pool)):
            self.whole.add(name)
        if not is_ranged:
            self.guessed.append(f"{symbol} = 1, 2, …" if name in self.whole else tests[0].replace(name, symbol))
        return pool

    def _candidates(self, name: str, words: set[str]) -> Iterator[list[Number]]:
        """Yield lists of values, of which the first that fits the conditions is used."""
        constants = [int(n) for text in self._tests for n in re.findall(r"\b\d{1,4}\b", text)]
        near = [c + step for c in constants if c > 3 for step in (0, 1, 2, 3, -1, -2)]
        is_said_whole = words & {"integer", "natural", "odd", "even"}
        seems_whole = name in self._reader.whole or _USUALLY_WHOLE.fullmatch(name)
        if "prime" in words:
            yield [Number(p) for p in _PRIMES if p > 2 or "odd" not in words]
            return
        far = _FAR if self._is_a_bound else []
        if self._has_an_operator:  # a long sum is slow
            far = far[:1]
        if is_said_whole or (seems_whole and not words & {"real", "complex"}):
            wholes = dict.fromkeys([*_WHOLE[:8], *far, *_WHOLE, *near])
            yield [Number(n) for n in wholes if ("odd", "even")[n % 2] not in words]
        reals = [*map(Number, _REALS), *(Number(3 * n + 1) / 3 for n in near), *map(Number, far)]
        if self._is_a_bound:
            reals[_BEFORE_THE_ENDS:_BEFORE_THE_ENDS] = self._beside_the_ends(name)
        yield [*reals[:2], *map(Number, _COMPLEX), *reals[2:]] if "complex" in words else reals

    def _beside_the_ends(self, name: str) -> list[Number]:
        """Return fractions on either side of each end of a printed range. That is where a bound is likely to fail."""
        hundredths = []
        for test in (Expression(text) for text, variables in self._tests.items() if variables == {name}):
            comparisons = [node for node in ast.walk(test.source.tree) if isinstance(node, ast.Compare)]
            for side in (side for node in comparisons for side in (node.left, *node.comparators)):
                with suppress(AstragalError):
                    end = test.value(side, extended(self._names, {name: None}))
                    hundredths += [round(100 * Number(end))] if isinstance(end, int | Number) else []
        return [Number(count + step) / 100 for count in hundredths for step in (-1, 1)]

    def _meets(self, tests: list[Expression], point: Point) -> bool:
        with suppress(AstragalError):
            return all(test.evaluate(extended(self._names, point)) for test in tests)
        return False


def is_whole(x: Number) -> bool:
    return x.exact is not None and x.exact.denominator == 1


def described(point: Point) -> str:
    return ", ".join(f"{name.rstrip('_')} = {value}" for name, value in point.items())
