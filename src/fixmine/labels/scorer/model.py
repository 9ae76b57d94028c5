"""The trained model: boosted decision trees, read from JSON and evaluated in plain Python."""

import math
import sys
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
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
    """The sum of many trees, without walking them (QuickScorer, Lucchese et al., SIGIR 2015).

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

    def total(self, signs: Mapping[str, float]) -> float:
        left = self._all_leaves
        for name, thresholds, masks in self._tests:
            left &= masks[bisect_left(thresholds, signs.get(name, 0))]
        reached = left & ~(left - self._first_leaves)
        bits = array("H", reached.to_bytes(2 * len(self._leaves), "little"))
        if sys.byteorder == "big":
            bits.byteswap()
        return sum(map(getitem, self._leaves, bits))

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
        self._fix = Forest(weights.fix, weights.signs)
        self._others = {kind: Forest(trees, weights.signs) for kind, trees in weights.others.items()}

    def predict(self, signs: Mapping[str, float]) -> tuple[Kind, float]:
        """The likeliest kind, and the probability of a fix."""
        score = round(1 / (1 + math.exp(-self._fix.total(signs))), 3)
        return (
            Kind.FIX if score >= 0.5 else max(self._others, key=lambda kind: self._others[kind].total(signs))
        ), score


@cache
def model_checksum() -> int:
    return zlib.crc32(MODEL_PATH.read_bytes())


@cache
def shipped_model() -> Model:
    return Model(msgspec.json.decode(MODEL_PATH.read_bytes(), type=Weights))
