"""Matching what was removed with what was added, by how much content they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence, Set
from itertools import chain

# A feature this common tells nothing, and following it would make the search quadratic.
_MOST_HOLDERS = 64
_CANDIDATES = 8


def best_matches(
    old: Sequence[Set[Hashable]], new: Sequence[Set[Hashable]], needed: Callable[[int, int], float]
) -> list[tuple[int, int]]:
    """Pairs of indices, the most alike first, each used once, whose Dice similarity reaches `needed(i, j)`."""
    holders = defaultdict(list)
    if len(new) > _CANDIDATES:
        for j, features in enumerate(new):
            for feature in features:
                holders[feature].append(j)
    telling = {feature: found for feature, found in holders.items() if len(found) <= _MOST_HOLDERS}
    scored = []
    for i, features in enumerate(old):
        shared = Counter(chain.from_iterable(telling[feature] for feature in telling.keys() & features))
        candidates = sorted(shared, key=lambda j: (-shared[j], j))[:_CANDIDATES] if holders else range(len(new))
        for j in candidates:
            similarity = 2 * len(features & new[j]) / (len(features) + len(new[j]) or 1)
            if similarity >= needed(i, j):
                scored.append((-similarity, abs(i - j), i, j))
    matches: dict[int, int] = {}
    taken = set()
    for *_, i, j in sorted(scored):
        if i not in matches and j not in taken:
            matches[i] = j
            taken.add(j)
    return list(matches.items())
