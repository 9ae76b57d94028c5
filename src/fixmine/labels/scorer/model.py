"""The trained model: boosted decision trees, read from JSON and evaluated in plain Python."""

import math
import sys
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, islice
from operator import getitem
from pathlib import Path
from typing import Any

import msgspec

from fixmine.records import Kind

MODEL_PATH = Path(__file__).with_name("model.json")
MOST_LEAVES = 16

# A leaf's value, or [sign, threshold, the tree for values up to the threshold, the tree for greater ones].
Tree = float | list[Any]


class Forest:
    """Many trees, evaluated without walking them (QuickScorer, Lucchese et al., SIGIR 2015).

    Each tree has one bit per leaf in a long integer. A value above a node's threshold rules out the leaves on
    the node's left, and the leftmost leaf that is left is the one that a walk would reach.
    """

    def __init__(self, trees: list[Tree], sign_names: list[str]) -> None:
        self._leaves: list[dict[int, float]] = []
        self._ruled_out: defaultdict[int, defaultdict[float, int]] = defaultdict(lambda: defaultdict(int))
        for tree in trees:
            self._leaves.append({})
            self._add(tree)
        self._first_leaves = sum(1 << MOST_LEAVES * index for index in range(len(trees)))
        self._all_leaves = (1 << MOST_LEAVES * len(trees)) - 1
        self._tests = [self._test(sign_names[sign], by_threshold) for sign, by_threshold in self._ruled_out.items()]

    def values(self, signs: Mapping[str, float]) -> Iterator[float]:
        """Each tree's value, in order."""
        left = self._all_leaves
        for name, thresholds, masks in self._tests:
            if passed := bisect_left(thresholds, signs.get(name, 0)):
                left &= masks[passed]
        reached = left & ~(left - self._first_leaves)
        bits = array("H", reached.to_bytes(2 * len(self._leaves), "little"))
        if sys.byteorder == "big":
            bits.byteswap()
        return map(getitem, self._leaves, bits)

    def _add(self, tree: Tree) -> int:
        """Number the leaves of part of the last tree from left to right, and give their bits."""
        leaves = self._leaves[-1]
        if not isinstance(tree, list):
            bit = 1 << len(leaves)
            leaves[bit] = tree
            return bit
        sign, threshold, low, high = tree
        on_the_left = self._add(low)
        self._ruled_out[sign][threshold] |= on_the_left << MOST_LEAVES * (len(self._leaves) - 1)
        return on_the_left | self._add(high)

    def _test(self, name: str, ruled_out: Mapping[float, int]) -> tuple[str, list[float], list[int]]:
        """The leaves that are left after a value exceeds none, one, two ... of a sign's thresholds."""
        masks = [self._all_leaves]
        for threshold in (thresholds := sorted(ruled_out)):
            masks.append(masks[-1] & ~ruled_out[threshold])
        return name, thresholds, masks


class Weights(msgspec.Struct, frozen=True):
    """`fix` sums to the log-odds of a fix. Of `others`, the greatest sum names the kind of an edit that is none."""

    signs: list[str]
    fix: list[Tree]
    others: dict[Kind, list[Tree]]


class Model:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._forest = Forest([*weights.fix, *chain.from_iterable(weights.others.values())], weights.signs)

    def predict(self, signs: Mapping[str, float]) -> tuple[Kind, float]:
        """The likeliest kind, and the probability of a fix."""
        values = self._forest.values(signs)
        score = round(1 / (1 + math.exp(-sum(islice(values, len(self._weights.fix))))), 3)
        if score >= 0.5:
            return Kind.FIX, score
        sums = {kind: sum(islice(values, len(trees))) for kind, trees in self._weights.others.items()}
        return max(sums, key=sums.__getitem__), score


@cache
def model_checksum() -> int:
    return zlib.crc32(MODEL_PATH.read_bytes())


@cache
def shipped_model() -> Model:
    return Model(msgspec.json.decode(MODEL_PATH.read_bytes(), type=Weights))
