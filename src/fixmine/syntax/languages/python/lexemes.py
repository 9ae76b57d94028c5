"""Python's strings, comments and logical lines, in a form that fits Python 2 and 3 alike."""

import re
from functools import lru_cache

from fixmine.syntax.scanning.patterns import pattern, repeat

_AFTER_F = rb"(?:(?<=\b[fFtT].)|(?<=\b(?:[fFtT][rR]|[rR][fFtT]).))"
# Since Python 3.12 a replacement field may hold the quote of its own f-string.
_FIELD = rb"""\{(?:[^{}"'\n]++|"[^"\n]*+"|'[^'\n]*+'|\{[^{}\n]*+\}){0,32}\}"""


def _string(quote: bytes) -> bytes:
    triple = quote * 3 + repeat(rb"[^%b\\]++" % quote, rb"\\.", rb"%b(?!%b)" % (quote, quote * 2))
    simple = rb"%b[^%b\\\n{]*+%b" % (quote, quote, quote)  # only for speed
    formatted = _AFTER_F + repeat(rb"[^%b\\\n{]++" % quote, rb"\\\r?.", rb"\{\{", _FIELD, rb"\{")
    plain = repeat(rb"[^%b\\\n]++" % quote, rb"\\\r?.")
    return rb"%b(?:%b)?|%b|%b(?:%b|%b)%b?" % (triple, quote * 3, simple, quote, formatted, plain, quote)


COMMENT = rb"\#[^\r\n]*+"
STRING = _string(b'"') + b"|" + _string(b"'")
LITERAL = pattern(COMMENT, b"|", STRING)

_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}\n"))
_BRACKETS = bytes.maketrans(b"[]{}", b"()()")


def open_brackets(code: bytes) -> int:
    """How many more brackets the code opens than it closes."""
    brackets = LITERAL.sub(b"", code).translate(_BRACKETS, _NOT_BRACKETS)
    return brackets.count(b"(") - brackets.count(b")")


@lru_cache(maxsize=256)
def width(indent: bytes) -> int:
    return len(indent.rpartition(b"\f")[2].expandtabs(8))


def line_depths(code: bytes) -> list[int | None]:
    depths: list[int | None] = []
    indents: list[int] = []
    brackets, continued = 0, False
    bare = LITERAL.sub(_placeholder, code)
    for line, marks in zip(bare.split(b"\n"), bare.translate(_BRACKETS, _NOT_BRACKETS).split(b"\n"), strict=True):
        statement = line.lstrip()
        if brackets > 0 or continued or not statement:
            depths.append(None)
        else:
            indent = width(line[: len(line) - len(statement)])
            while indents and indents[-1] >= indent:
                indents.pop()
            depths.append(len(indents))
            indents.append(indent)
        if marks:
            brackets += 2 * marks.count(b"(") - len(marks)
        continued = statement.endswith((b"\\", b"\\\r"))
    return depths


def _placeholder(literal: re.Match[bytes]) -> bytes:
    """Nothing for a comment; for a string, a word that is continued over as many lines."""
    return b"" if literal[0].startswith(b"#") else b"_" + b"\\\n" * literal[0].count(b"\n") + b"_"
