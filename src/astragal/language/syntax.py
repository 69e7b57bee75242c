"""From text to a checked syntax tree: Python's grammar, with ^ for powers and exact decimals."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from astragal.base.errors import InputError, LimitError, located, shortened
from astragal.base.limits import EXPRESSION_LENGTH, NESTING
from astragal.language import advice
from astragal.language.values import plain
from astragal.numbers.literals import read_rational

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<number>(?:[0-9](?:_?[0-9])*(?:\.(?:[0-9](?:_?[0-9])*)?)?|\.[0-9](?:_?[0-9])*)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<other>.)",
    re.DOTALL,
)
_SPELLINGS = {"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "π": "pi"}
_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.keyword, ast.Starred),
    *(ast.Tuple, ast.List, ast.Dict, ast.GeneratorExp, ast.ListComp, ast.DictComp, ast.comprehension),
    *(ast.Lambda, ast.arguments, ast.arg, ast.IfExp, ast.BoolOp, ast.Compare, ast.BinOp, ast.UnaryOp),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.USub, ast.UAdd, ast.Not),
    *(ast.boolop, ast.cmpop, ast.expr_context),
)


class Source:
    """An expression's text and tree. Numbers reach Python's parser as names, so that none is rounded or too long."""

    spellings: Mapping[ast.Name, str] = {}  # older pickles have none

    def __init__(self, text: str) -> None:
        EXPRESSION_LENGTH.require(len(text))
        self.text = text
        self.literals: dict[str, Any] = {}
        self._starts: list[int] = []  # where each token starts in the rewritten text, in bytes
        self._origins: list[int] = []  # and in the user's text, in characters
        self.tree = self._parsed(self._rewritten())
        self._check()
        # Python reads ϕ as φ, and we read π as pi; but a column of data may be named just as it was typed.
        names = [] if text.isascii() else [node for node in ast.walk(self.tree) if isinstance(node, ast.Name)]
        self.spellings = {node: self.segment(node).strip() for node in names}

    def _rewritten(self) -> str:
        pieces, size = [], 0
        for token in _TOKEN.finditer(self.text):
            piece = token.group()
            if token.lastgroup == "number":
                short = len(piece) < 100 and piece.isdigit()
                with located(f"column {token.start() + 1}"):
                    value = int(piece) if short else plain(read_rational(piece.replace("_", "")))
                self.literals[name := f"_{len(self.literals)}"] = value
                piece = f" {name} "
            elif token.lastgroup == "name" and piece.startswith("_") and piece != "_":
                raise InputError(f"column {token.start() + 1}: a name cannot start with an underscore")
            elif token.lastgroup != "string":
                piece = " " if piece.isspace() else _SPELLINGS.get(piece, piece)
            if token.group() in ("#", "\0") or not piece.isprintable():
                raise InputError(f"column {token.start() + 1}: {shortened(ascii(token.group()))} is not allowed here")
            piece = piece if size else piece.lstrip()
            self._starts.append(size)
            self._origins.append(token.start())
            pieces.append(piece)
            size += len(piece.encode())
        self._starts.append(size)
        self._origins.append(len(self.text))
        return "".join(pieces)

    def _parsed(self, rewritten: str) -> ast.expr:
        if not rewritten:
            raise InputError("the expression is empty")
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(rewritten, mode="eval").body
        except SyntaxError as error:
            column = self._origin(len(rewritten[: error.offset - 1].encode())) if error.offset else len(self.text)
            cause = error.msg.split(". Perhaps")[0]
            nearby = self.text[max(column - 3, 0) : column + 8]
            if hint := advice.for_syntax(self.text):
                cause += hint
            elif cause == "invalid syntax" and re.search(r"[0-9)] *[A-Za-z(]", nearby):
                cause += "; write a product with *"
            raise InputError(f"in '{shortened(self.text)}', column {column + 1}: {cause}") from None
        except (RecursionError, MemoryError):
            raise LimitError("the expression is too deeply nested; write a long sum with sum(…)") from None

    def _check(self) -> None:
        stack: list[tuple[ast.AST, ast.AST, int]] = [(self.tree, self.tree, 1)]
        while stack:
            node, parent, depth = stack.pop()
            NESTING.require(depth)
            quotable = node if isinstance(node, ast.expr | ast.keyword | ast.arg) else parent
            if not isinstance(node, _ALLOWED) or _is_unsupported(node):
                raise InputError(f"'{self.quote(quotable)}' is not allowed in an expression")
            for child in ast.iter_child_nodes(node):
                # a + b + c + … leans left, but is evaluated in a loop.
                is_chained = isinstance(node, ast.BinOp) and child is node.left
                stack.append((child, quotable, depth if is_chained else depth + 1))

    def _origin(self, offset: int) -> int:
        return self._origins[bisect_right(self._starts, offset) - 1]

    def segment(self, node: Any) -> str:
        """Return the user's own text for a node."""
        after = bisect_right(self._starts, node.end_col_offset - 1)
        return self.text[self._origin(node.col_offset) : self._origins[after]]

    def quote(self, node: Any) -> str:
        return shortened(self.segment(node))


def _is_unsupported(node: ast.AST) -> bool:
    match node:
        case ast.Constant(value=value):
            return not (value is None or isinstance(value, str | bool))
        case ast.arguments():
            return bool(node.posonlyargs or node.kwonlyargs or node.vararg or node.kwarg or node.defaults)
        case ast.keyword(arg=None) | ast.comprehension(is_async=1):
            return True
        case ast.Attribute():
            return node.attr.startswith("_") or isinstance(node.ctx, ast.Store)
        case ast.Subscript(ctx=ast.Store()) | ast.Starred(ctx=ast.Store()):
            return True
        case ast.Dict():
            return None in node.keys
    return False
