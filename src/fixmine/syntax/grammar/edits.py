"""Tells a tree how its text changed, so that the parser can keep the rest of it."""

from collections.abc import Iterator

from tree_sitter import Tree

from fixmine.git.overlap import shared_ends

_ANCHOR_BYTES = 48
_WORTH_SPLITTING = 256
_MOST_SPLITS = 64


def edited(tree: Tree, old: bytes, new: bytes) -> Tree:
    """A copy of the tree of `old` in which all that differs from `new` is marked."""
    tree = tree.copy()
    position, point = 0, (0, 0)
    for old_start, old_end, start, end in differences(old, new):
        position, point = start, _advance(point, new, position, start)
        old_end_point = _advance(point, old, old_start, old_end)
        tree.edit(start, start + old_end - old_start, end, point, old_end_point, _advance(point, new, start, end))
    return tree


def differences(old: bytes, new: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Ranges of `old` and of `new`, in order, outside which the two are equal.

    They need not be the smallest, so a search for a few anchors does in place of a diff.
    """
    pending = [(0, len(old), 0, len(new))]
    splits = 0
    while pending:
        old_start, old_end, start, end = pending.pop()
        head, tail = shared_ends(old[old_start:old_end], new[start:end])
        old_start, old_end, start, end = old_start + head, old_end - tail, start + head, end - tail
        if min(old_end - old_start, end - start) > _WORTH_SPLITTING and splits < _MOST_SPLITS:
            splits += 1
            if anchor := _anchor(old[old_start:old_end], new[start:end]):
                old_middle, middle = old_start + anchor[0], start + anchor[1]
                pending += [(old_middle, old_end, middle, end), (old_start, old_middle, start, middle)]
                continue
        if old_start < old_end or start < end:
            yield old_start, old_end, start, end


def _anchor(old: bytes, new: bytes) -> tuple[int, int] | None:
    """Where a stretch of `old` that occurs just once in `new` lies in each."""
    for eighths in (4, 3, 5, 2, 6):
        position = len(old) * eighths // 8
        stretch = old[position : position + _ANCHOR_BYTES]
        if (match := new.find(stretch)) >= 0 and new.find(stretch, match + 1) < 0:
            return position, match
    return None


def _advance(point: tuple[int, int], code: bytes, start: int, end: int) -> tuple[int, int]:
    row, column = point
    if lines := code.count(b"\n", start, end):
        return row + lines, end - code.rindex(b"\n", start, end) - 1
    return row, column + end - start
