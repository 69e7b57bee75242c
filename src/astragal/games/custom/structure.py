"""What follows from the arrows of a game alone: its order, its components, and where play can stay for ever."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

Action = tuple[tuple[int, ...], tuple[Any, ...], Any]  # the next states, their weights, and the total weight
Actions = list[tuple[Action, ...]]  # of each state; a final state has none


def successors(actions: Actions, i: int) -> Sequence[int]:
    offered = actions[i]
    return offered[0][0] if len(offered) == 1 else [j for action in offered for j in action[0]]


def acyclic_order(actions: Actions) -> list[int] | None:
    """Return the states, each before those that it leads to; or None if there is a cycle."""
    waiting = [0] * len(actions)
    for offered in actions:
        for targets, _, _ in offered:
            for j in targets:
                waiting[j] += 1
    order = [] if waiting[0] else [0]
    for i in order:
        for targets, _, _ in actions[i]:
            for j in targets:
                waiting[j] -= 1
                if not waiting[j]:
                    order.append(j)
    return order if len(order) == len(actions) else None


def components_of(actions: Actions) -> Iterator[list[int]]:
    return components(len(actions), partial(successors, actions), [0])


def components(size: int, following: Callable[[int], Iterable[int]], roots: Iterable[int]) -> Iterator[list[int]]:
    """Yield the strongly connected components, each after those that it leads to: Tarjan's algorithm, on a stack."""
    done = size + 1
    low = [0] * size
    for root in roots:
        if low[root]:
            continue
        low[root] = 1
        open_states, path = [root], [(root, 1, iter(following(root)))]
        while path:
            i, number, rest = path[-1]
            for j in rest:
                if not low[j]:
                    open_states.append(j)
                    low[j] = len(open_states)
                    path.append((j, low[j], iter(following(j))))
                    break
                if low[j] < low[i]:
                    low[i] = low[j]
            else:
                path.pop()
                if low[i] == number:
                    component = open_states[number - 1 :]
                    del open_states[number - 1 :]
                    for j in component:
                        low[j] = done
                    yield component
                elif low[i] < low[path[-1][0]]:
                    low[path[-1][0]] = low[i]


def reaching(arrows: Iterable[tuple[int, Iterable[int]]], seeds: Iterable[int]) -> set[int]:
    """Return the states with a path to a seed, given pairs of a state and some that follow it."""
    before = defaultdict(list)
    for i, targets in arrows:
        for j in targets:
            before[j].append(i)
    queue = list(seeds)
    found = set(queue)
    for j in queue:
        for i in before[j]:
            if i not in found:
                found.add(i)
                queue.append(i)
    return found


def can_stay(ways: Mapping[int, Sequence[Iterable[int]]]) -> bool:
    """Can play stay among these states for ever? A way from a state is the list of the states that may follow."""
    users = defaultdict(list)
    for i, offered in ways.items():
        for a, targets in enumerate(offered):
            for j in targets:
                users[j].append((i, a))
    open_ways = {i: set(range(len(offered))) for i, offered in ways.items()}
    left = [j for j in users if not open_ways.get(j)]
    for j in left:
        for i, a in users[j]:
            if a in open_ways[i]:
                open_ways[i].remove(a)
                if not open_ways[i]:
                    left.append(i)
    return any(open_ways.values())
