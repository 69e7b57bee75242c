"""An expression as LaTeX, exactly as it was written: nothing is simplified, so what is printed is what is checked."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass

from astragal.base.errors import InputError
from astragal.functions.table import ROWS
from astragal.language.syntax import Source

# How tightly a piece of LaTeX holds together. A looser one gets brackets inside a tighter one.
_RELATION, _SUM, _PRODUCT, _FRACTION, _ATOM = range(5)
Piece = tuple[str, int]

_GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi chi psi omega".split()
_NAMES = {name: rf"\{name}" for name in [*_GREEK, "min", "max", "gcd"]} | {"inf": r"\infty"}
_RELATIONS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}
_TEMPLATES = {
    ("abs", 1): r"\left|{0}\right|",
    ("euler", 1): r"(q^{{{0}}};q^{{{0}}})_\infty",
    ("pochhammer", 2): r"({0};{1})_\infty",
    ("pochhammer", 3): "({0};{1})_{{{2}}}",
}
_FIELD = re.compile(r"\{([0-9])(?::atom)?\}")
Definitions = Mapping[str, tuple[list[str] | None, Source]]


def typeset(source: Source, definitions: Definitions) -> str:
    """If the whole expression is a defined name, or a call of one, typeset its definition."""
    printer, root = _Printer(source, {}), source.tree
    name = root.func if isinstance(root, ast.Call) else root
    if isinstance(name, ast.Name) and name.id in definitions:
        parameters, body = definitions[name.id]
        arguments = [printer.piece(a) for a in root.args] if isinstance(root, ast.Call) else []
        return _Printer(body, dict(zip(parameters or [], arguments))).latex(body.tree)
    return printer.latex(root)


class _Printer:
    def __init__(self, source: Source, bound: dict[str, Piece]) -> None:
        self.source, self.bound = source, bound

    def latex(self, node: ast.expr, least: int = _RELATION) -> str:
        text, tightness = self.piece(node)
        if tightness >= least:
            return text
        return rf"\left({text}\right)" if re.search(r"\\(frac|sum|prod|int|choose)", text) else f"({text})"

    def piece(self, node: ast.expr) -> Piece:
        match node:
            case ast.Name(id=name) if name in self.source.literals:
                digits, _, power = self.source.segment(node).replace("_", "").lower().partition("e")
                return (rf"{digits} \times 10^{{{int(power)}}}", _PRODUCT) if power else (digits, _ATOM)
            case ast.Name(id=name):
                return self.bound.get(name) or (_name(name), _ATOM)
            case ast.UnaryOp(op=ast.USub()):
                return "-" + self.latex(node.operand, _PRODUCT), _SUM
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                sign = "+" if isinstance(node.op, ast.Add) else "-"
                return f"{self.latex(node.left, _SUM)} {sign} {self.latex(node.right, _PRODUCT)}", _SUM
            case ast.BinOp(op=ast.Mult()):
                return self._product(node.left, node.right)
            case ast.BinOp(op=ast.Div(), left=ast.UnaryOp(op=ast.USub(), operand=top)):
                return rf"-\frac{{{self.latex(top)}}}{{{self.latex(node.right)}}}", _SUM
            case ast.BinOp(op=ast.Div()):
                return rf"\frac{{{self.latex(node.left)}}}{{{self.latex(node.right)}}}", _FRACTION
            case ast.BinOp(op=ast.Pow()):
                exponent = self.latex(up := node.right)
                if isinstance(up, ast.BinOp) and isinstance(up.op, ast.Div):
                    exponent = f"{self.latex(up.left, _PRODUCT)}/{self.latex(up.right, _ATOM)}"
                return f"{self.latex(node.left, _ATOM)}^{{{exponent}}}", _FRACTION
            case ast.Compare() if all(type(op) in _RELATIONS for op in node.ops):
                rest = (f" {_RELATIONS[type(op)]} {self.latex(x, _SUM)}" for op, x in zip(node.ops, node.comparators))
                return self.latex(node.left, _SUM) + "".join(rest), _RELATION
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, node.args)
        raise InputError(f"'{self.source.quote(node)}' cannot be typeset as a formula")

    def _product(self, first: ast.expr, second: ast.expr) -> Piece:
        left = self.latex(first, _SUM if isinstance(first, ast.UnaryOp) else _PRODUCT)
        right = self.latex(second, _PRODUCT)
        # Side by side, 2·3 would read as 23, 2·½ as a mixed number, and f·(x) as a call.
        if re.match(r"[0-9.]|\\frac", right):
            between = r" \cdot "
        else:
            between = r"\," if left[-1].isalpha() else " "
        return left + between + right, _SUM if left.startswith("-") else _PRODUCT

    def _call(self, name: str, arguments: list[ast.expr]) -> Piece:
        match name, arguments:
            case (("infinite_sum" | "infinite_product"), [ast.Lambda(args=ast.arguments(args=[k])) as f, *start]):
                sign = r"\sum" if name == "infinite_sum" else r"\prod"
                first = self.latex(start[0]) if start else "0"
                return rf"{sign}_{{{_name(k.arg)}={first}}}^\infty {self._under(k.arg).latex(f.body, _PRODUCT)}", _SUM
            case "integral", [ast.Lambda(args=ast.arguments(args=[x])) as f, a, b]:
                body = self._under(x.arg).latex(f.body, _PRODUCT)
                return rf"\int_{{{self.latex(a)}}}^{{{self.latex(b)}}} {body}\,d{{{_name(x.arg)}}}", _SUM
            case "qsum", [
                ast.Lambda(args=ast.arguments(args=[n])) as power,
                ast.Lambda(args=ast.arguments(args=[m])) as f,
            ]:
                term = _Printer(self.source, self.bound | {m.arg: (_name(n.arg), _ATOM)}).latex(f.body, _PRODUCT)
                return rf"\sum_{{{_name(n.arg)}=0}}^\infty q^{{{self._under(n.arg).latex(power.body)}}} {term}", _SUM
        if template := _template(name, len(arguments)):
            text = template.format(*(_Argument(self, argument) for argument in arguments))
            return text.replace("q^{1}", "q"), _FRACTION if template.startswith("{0:atom}") else _ATOM
        texts = [self.latex(argument) for argument in arguments]
        inside = ", ".join(texts)
        return _name(name) + (rf"\!\left({inside}\right)" if r"\frac" in inside else f"({inside})"), _ATOM

    def _under(self, variable: str) -> "_Printer":
        return _Printer(self.source, {name: piece for name, piece in self.bound.items() if name != variable})


@dataclass(frozen=True)
class _Argument:
    """What a template's {0} or {0:atom} stands for."""

    printer: _Printer
    node: ast.expr

    def __format__(self, spec: str) -> str:
        return self.printer.latex(self.node, _ATOM if spec == "atom" else _RELATION)


def _template(name: str, count: int) -> str | None:
    found = ROWS.get(name)
    if found and found.is_public and len(set(_FIELD.findall(found.latex))) == count > 0:
        return found.latex
    return _TEMPLATES.get((name, count))


def _name(name: str) -> str:
    if not name.isascii():
        raise InputError(f"spell '{name}' in Latin letters, such as rho, to typeset it")
    if name in ROWS and ROWS[name].latex and not _FIELD.search(ROWS[name].latex):
        return ROWS[name].latex
    return _NAMES.get(name) or (name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\_") + "}")
