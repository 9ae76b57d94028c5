"""The arms of C's `#if`, read without expanding any macro."""

from fixmine.syntax.scanning.dialect import BLOCK_COMMENT, CHARACTER, STRING
from fixmine.syntax.scanning.patterns import end_of, pattern, repeat

_SPLICE = rb"\\\r?.?"
COMMENT = BLOCK_COMMENT + rb"|//" + repeat(rb"[^\n\\]++", _SPLICE)
_REST_OF_LINE = repeat(rb"""[^\n\\/"'<]++""", _SPLICE, rb"<[\w./*-]*+>", COMMENT, STRING, CHARACTER, rb"[/'<]")
DIRECTIVE = rb"\#" + _REST_OF_LINE
NEVER = rb"\#[ \t]*+if[ \t(]++0\b[ \t)]*+(?=[\r\n/])"

_DIRECTIVE = pattern(rb"\#[ \t]*+(if|el|endif)?", _REST_OF_LINE)
_CONDITION = pattern(rb"\#[ \t]*+if(ndef|[ \t(]*+!)?(?:def\b|[ \t(]*+defined\b)?[ \t(]*+(\w++)[ \t)]*+(?=[\r\n/])")
_TO_DIRECTIVE = pattern(repeat(rb"""[^#/"']++""", COMMENT, STRING, CHARACTER, rb"""[/']"""))
_TO_ELSE = pattern(repeat(rb"[\s;]++", COMMENT), rb"(?=\#[ \t]*+el)")

IF, ELSE, ENDIF = b"if", b"el", b"endif"


def read_directive(code: bytes, position: int) -> tuple[bytes | None, int]:
    """The directive at `position` as IF, ELSE (`#elif` too), ENDIF or None, and where it ends."""
    directive = _DIRECTIVE.match(code, position)
    assert directive
    return directive[1], directive.end()


def holds(code: bytes, position: int, assumed: dict[bytes, bool]) -> bool:
    """Take the `#if` at `position` to hold, unless it is `#if 0` or the opposite of one that was taken to."""
    condition = _CONDITION.match(code, position)
    if not condition:
        return True
    negated, name = condition.groups()
    wanted = not negated
    return assumed.setdefault(name, wanted and name != b"0") == wanted


def else_after(code: bytes, position: int) -> int | None:
    """Where the `#else` stands, if the current arm holds nothing more."""
    match = _TO_ELSE.match(code, position)
    return match.end() if match else None


def arm_end(code: bytes, position: int, ends: tuple[bytes, ...] = (ENDIF,)) -> int:
    """Where the first of `ends` stands that belongs to the directive at `position`, or the end of the file."""
    _, position = read_directive(code, position)
    depth = 0
    while (start := end_of(_TO_DIRECTIVE, code, position, len(code))) < len(code):
        keyword, position = read_directive(code, start)
        if not depth and keyword in ends:
            return start
        depth += (keyword == IF) - (keyword == ENDIF)
    return len(code)


def surplus(code: bytes, start: int, end: int) -> int:
    """Roughly how many more braces an arm opens than it closes."""
    return code.count(b"{", start, end) - code.count(b"}", start, end)
