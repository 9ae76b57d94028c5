"""Line diffs, by git's own algorithm. No attribute or setting of a repository changes them."""

import pygit2
from pygit2.enums import DiffOption

from fixmine.git.objects import Blob

_OPTIONS = DiffOption.FORCE_TEXT | DiffOption.INDENT_HEURISTIC


def unified_diff(before: Blob | bytes | None, after: Blob | bytes | None, context: int = 3) -> bytes:
    """The hunks, without the file header."""
    patch = pygit2.Patch.create_from(before, after, flag=_OPTIONS, context_lines=context).data
    start = patch.find(b"\n@@ ")
    return patch[start + 1 :] if start >= 0 else b""


def changed_ranges(before: bytes, after: bytes) -> list[tuple[range, range]]:
    """For each hunk, the lines that it takes from `before` and gives to `after`, counted from 0."""
    patch = pygit2.Patch.create_from(before, after, flag=_OPTIONS, context_lines=0)
    return [(_lines(hunk.old_start, hunk.old_lines), _lines(hunk.new_start, hunk.new_lines)) for hunk in patch.hunks]


def _lines(start: int, count: int) -> range:
    # An empty side of a hunk names the line before it.
    return range(start - 1, start - 1 + count) if count else range(start, start)
