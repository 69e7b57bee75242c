"""Walking and storing the graphs behind numbers and series. Nothing recurses, so a long sum cannot overflow the stack."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

# A stored node: what it needs besides its arguments, and those arguments, with a Place for each earlier node.
Stored = tuple[Any, list[Any]]


class Place(int):
    """In a flattened graph, the position of an earlier node. Pickles name this class."""


def walk(root: T, inputs: Callable[[T], Iterable[T]], skip: Callable[[T], bool] | None = None) -> Iterator[T]:
    """Yield each node under `root` once, after its inputs. Do not enter those that `skip` picks."""
    seen: set[int] = set()
    stack = [(root, False)]
    while stack:
        node, is_ready = stack.pop()
        if is_ready:
            yield node
        elif id(node) not in seen and not (skip and skip(node)):
            seen.add(id(node))
            stack.append((node, True))
            stack += [(other, False) for other in inputs(node)]


def flattened(nodes: Iterable[T], parts: Callable[[T], tuple[Any, Iterable[Any]]]) -> list[Stored]:
    """Return the nodes of a walk as a flat list. `parts` gives a node's own data and its arguments."""
    places: dict[int, Place] = {}
    rows = []
    for node in nodes:
        data, arguments = parts(node)
        rows.append((data, [places.get(id(argument), argument) for argument in arguments]))
        places[id(node)] = Place(len(places))
    return rows


def rebuilt(rows: Iterable[Stored], make: Callable[[Any, list[Any]], T]) -> T:
    """Undo `flattened`, given how to make a node from its data and its arguments."""
    built: list[T] = []
    for data, arguments in rows:
        built.append(make(data, [built[a] if isinstance(a, Place) else a for a in arguments]))
    return built[-1]
