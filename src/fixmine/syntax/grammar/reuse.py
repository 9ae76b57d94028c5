"""Keeps the record of a function for the next version of its file: making records costs more than reparsing.

A record depends on the statement that holds the function, on its scope, and on the text back to the
function before it, where its attributes and comments are. If all three are the same, so is the record.
"""

from fixmine.syntax.grammar.places import Extent, Found, Scope
from fixmine.syntax.outline import Function

_Key = tuple[int, int, str, Scope]


class Records:
    """Those of one version of a file that parsed without errors."""

    def __init__(self, code: bytes) -> None:
        self.kinds: set[str] = set()
        self._code = code
        self._records: dict[_Key, tuple[int, Function]] = {}

    def add(self, extent: Extent, before: Found | None, function: Function) -> None:
        origin = before.body_start if before else 0
        self.kinds.add(extent.place.kind)
        self._records[_key(extent, origin)] = origin, function

    def find(self, extent: Extent, before: Found | None, code: bytes) -> Found | None:
        origin = before.body_start if before else 0
        if not (record := self._records.get(_key(extent, origin))):
            return None
        old_origin, old = record
        if not self._code.startswith(code[origin : extent.end], old_origin):
            return None
        new = old.moved(origin - old_origin) if origin != old_origin else old
        return Found(new.name, new.qualified_name, new.body_start, new.marked_as_test, [extent], record=new)


def _key(extent: Extent, origin: int) -> _Key:
    return extent.start - origin, extent.end - origin, extent.place.kind, extent.place.scope
