"""The arms of C's `#if`, read without evaluating any condition."""

import re

from fixmine.syntax.scanning.dialect import BLOCK_COMMENT, CHARACTER, STRING
from fixmine.syntax.scanning.patterns import pattern, repeat

LINE_COMMENT = rb"//" + repeat(rb"[^\n\\]++", rb"\\\r?.?")
COMMENT = BLOCK_COMMENT + b"|" + LINE_COMMENT
DIRECTIVE = rb"\#" + repeat(rb"""[^\n\\/"'<]++""", rb"\\\r?.?", rb"<[\w./*-]*+>", COMMENT, STRING, CHARACTER, rb"[/'<]")
NEVER = rb"\#[ \t]*+if[ \t(]++0\b[ \t)]*+(?=[\r\n/])"

_KEYWORD = re.compile(rb"\#[ \t]*+(if|el|endif)?")
_NEVER = re.compile(NEVER)
_DIRECTIVE = pattern(DIRECTIVE)
_TO_DIRECTIVE = pattern(repeat(rb"""[^#/"']++""", COMMENT, STRING, CHARACTER, rb"""[/']"""))
_TO_ELSE = pattern(repeat(rb"[\s;]++", COMMENT), rb"(?=\#[ \t]*+el)")

IF, ELSE, ENDIF = b"if", b"el", b"endif"


def read_directive(code: bytes, position: int) -> tuple[bytes | None, int]:
    """The directive at `position` as IF, ELSE (`#elif` too), ENDIF or None, and where it ends."""
    keyword, whole = _KEYWORD.match(code, position), _DIRECTIVE.match(code, position)
    assert keyword
    assert whole
    return keyword[1], whole.end()


def is_never_compiled(code: bytes, position: int) -> bool:
    return _NEVER.match(code, position) is not None


def else_after(code: bytes, position: int) -> int | None:
    """Where the `#else` stands, if the current arm holds nothing more."""
    match = _TO_ELSE.match(code, position)
    return match.end() if match else None


def arm_end(code: bytes, position: int, ends: tuple[bytes, ...] = (ENDIF,)) -> int:
    """Where the first of `ends` stands that belongs to the directive at `position`, or the end of the file."""
    _, position = read_directive(code, position)
    depth = 0
    while (skipped := _TO_DIRECTIVE.match(code, position)) and skipped.end() < len(code):
        keyword, position = read_directive(code, skipped.end())
        if not depth and keyword in ends:
            return skipped.end()
        depth += (keyword == IF) - (keyword == ENDIF)
    return len(code)
