"""Line diffs, by git's own algorithm. No attribute or setting of a repository changes them."""

import re

import pygit2
from pygit2.enums import DiffOption

from fixmine.git.overlap import shared_lines

_OPTIONS = DiffOption.FORCE_TEXT | DiffOption.INDENT_HEURISTIC
# Room for a hunk to slide to its most readable place.
_SLACK_LINES = 12
_HUNK_HEADER = re.compile(rb"\n@@ -(\d+)(\S*) \+(\d+)(\S*) @@(.*)")
_LAST_HEADING = re.compile(rb"(?s:.*)(?m:^)([A-Za-z_$].{0,79})")


def unified_diff(before: bytes, after: bytes, context: int = 3) -> bytes:
    """The hunks, without the file header. git is spared the lines that both sides start and end with."""
    head, tail = shared_lines(before, after, context + _SLACK_LINES)
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    patch = pygit2.Patch.create_from(old, new, flag=_OPTIONS, context_lines=context).data
    patch = patch[patch.find(b"\n@@ ") :] if old != new else b""
    if not head:
        return patch[1:]
    skipped = before.count(b"\n", 0, head)

    def in_whole_file(header: re.Match[bytes]) -> bytes:
        old_start, old_count, new_start, new_count, heading = header.groups()
        if not heading and (above := _LAST_HEADING.match(before, 0, head)):
            heading = b" " + above[1].rstrip()
        return b"\n@@ -%d%b +%d%b @@%b" % (
            int(old_start) + skipped,
            old_count,
            int(new_start) + skipped,
            new_count,
            heading,
        )

    return _HUNK_HEADER.sub(in_whole_file, patch)[1:]


def changed_ranges(before: bytes, after: bytes) -> list[tuple[range, range]]:
    """For each hunk, the lines that it takes from `before` and gives to `after`, counted from 0."""
    patch = pygit2.Patch.create_from(before, after, flag=_OPTIONS, context_lines=0)
    return [(_lines(hunk.old_start, hunk.old_lines), _lines(hunk.new_start, hunk.new_lines)) for hunk in patch.hunks]


def _lines(start: int, count: int) -> range:
    # An empty side of a hunk names the line before it.
    return range(start - 1, start - 1 + count) if count else range(start, start)
