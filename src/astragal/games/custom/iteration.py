"""Best play on one component, exactly: improve one player against the other's best reply, as Hoffman and Karp do.

Options are compared as if turns were discounted very slightly. That covers games that can go on for ever.
"""

from astragal.games.custom.guess import guessed
from astragal.games.custom.structure import can_stay
from astragal.games.custom.terms import GAIN, TOTAL, Option, Terms

Options = list[list[Option]]

_WORTH_A_GUESS = 20  # states


def solved(options: Options, signs: list[int]) -> Terms:
    """Return the best policy, with its terms. signs[i] is 1 where more is better, and −1 where less."""
    choosers = [i for i, offered in enumerate(options) if len(offered) > 1]
    if not choosers:
        return Terms([offered[0] for offered in options])
    policy = _leaving(options)
    if len(options) > _WORTH_A_GUESS:
        policy = guessed(options, signs, policy)
    first = [i for i in choosers if signs[i] == signs[choosers[0]]]
    second = [i for i in choosers if signs[i] != signs[choosers[0]]]
    ways = {i: [o.inside for o in offered if not o.exits] for i, offered in enumerate(options)}
    # Staying for ever can tie with leaving for one turn. The next term breaks that tie, and a reply needs one more.
    depth, reply_depth = (TOTAL + 1, TOTAL + 2) if can_stay(ways) else (TOTAL, TOTAL)
    while True:
        terms = Terms(policy)
        better = _better(options, signs, second, terms, reply_depth) or _better(options, signs, first, terms, depth)
        if not better:
            return terms
        for i, option in better.items():
            policy[i] = option


def _better(options: Options, signs: list[int], states: list[int], terms: Terms, depth: int) -> dict[int, Option]:
    """Return options that beat the policy's in the first term where any does, having tied in those before."""
    rivals = {i: [o for o in options[i] if o is not terms.policy[i]] for i in states}
    has_gains = bool(terms.classes) or any(o.gain for offered in options for o in offered)
    for order in range(GAIN if has_gains else TOTAL, depth + 1):
        if not rivals:
            break
        term = terms[order]
        is_plain = order == TOTAL and not has_gains  # then the policy's own option is worth just the term
        better, tied = {}, {}
        for i, offered in rivals.items():
            now = term[0][i] if is_plain else terms.policy[i].worth(order, term)
            worths = [option.worth(order, term) for option in offered]
            best = max(worths) if signs[i] > 0 else min(worths)
            if best == now:
                tied[i] = [option for option, worth in zip(offered, worths) if worth == now]
            elif best > now if signs[i] > 0 else best < now:
                better[i] = offered[worths.index(best)]
        if better:
            return better
        rivals = tied
    return {}


def _leaving(options: Options) -> list[Option]:
    """Return a policy that has a chance to leave, from every state where there is one."""
    users: list[list[tuple[int, Option]]] = [[] for _ in options]
    for i, offered in enumerate(options):
        for option in offered:
            for j in option.inside:
                users[j].append((i, option))
    policy = {i: option for i, offered in enumerate(options) for option in offered if option.exits}
    reached = list(policy)
    for j in reached:
        for i, option in users[j]:
            if i not in policy:
                policy[i] = option
                reached.append(i)
    return [policy.get(i, offered[0]) for i, offered in enumerate(options)]
