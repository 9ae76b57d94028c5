"""The table of layouts: which functions each one holds."""

from msgspec import Struct

from fixmine.errors import UsageError
from fixmine.records import Change, Label


class Layout(Struct, frozen=True):
    """`labels` is the default for the label filter; empty means any, or none."""

    changes: frozenset[Change]
    labels: tuple[Label, ...]


LAYOUTS = {
    "pairs": Layout(frozenset({Change.MODIFIED}), (Label.VULNERABLE,)),
    "functions": Layout(frozenset(Change), ()),
}


def layout_named(name: str) -> Layout:
    if name not in LAYOUTS:
        raise UsageError(f"There is no layout {name!r}. Choose from: {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]
