"""Building blocks for patterns that never backtrack, and so take linear time on any input."""

import re
from collections.abc import Sequence

from fixmine.syntax.outline import Function, Literal

WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
WORD_START = rb"(?<![\w$\x80-\xff])"
OPEN, CLOSE, SEMICOLON, HASH, ARROW = b"{};#-"


def repeat(*alternatives: bytes) -> bytes:
    """Any run of the alternatives."""
    # The last branch works round a fault of possessive groups before Python 3.11.5 (gh-106052).
    return b"(?:" + b"|".join(alternatives) + b"|(?!))*+"


def parenthesised(*alternatives: bytes, depth: int) -> bytes:
    """Balanced parentheses around a run of the alternatives."""
    inner = [parenthesised(*alternatives, depth=depth - 1)] if depth > 1 else []
    return rb"\(" + repeat(*alternatives, *inner) + rb"\)"


def pattern(*parts: bytes) -> re.Pattern[bytes]:
    return re.compile(b"".join(parts), re.DOTALL)


def end_of(run: re.Pattern[bytes], code: bytes, start: int, limit: int) -> int:
    """For a pattern that may match nothing, and so always matches."""
    return run.match(code, start, limit).end()  # type: ignore[union-attr]


def find_literals(literal: re.Pattern[bytes], code: bytes, function: Function) -> Sequence[Literal]:
    """`literal` matches a comment, or a string from its opening quote."""
    return [
        Literal(start := match.start(), match.end(), code[start] not in b"\"'")
        for match in literal.finditer(code, function.start, function.end)
    ]
