"""Python code as tokens, without docstrings and the choices that a formatter makes."""

import re

from fixmine.syntax.languages.python.lexemes import COMMENT, STRING, line_depths
from fixmine.syntax.scanning.patterns import pattern

_TOKEN = pattern(
    COMMENT, rb"|(?:[rRbBuUfFtT]{1,2})?(?:", STRING, rb")",
    rb"|[\w\x80-\xff]++|\n|\*\*=?|//=?|<<=?|>>=?|->|[-+*/%&|^<>=!:@]=|[^\s\\]"
)  # fmt: skip
_STRING_PARTS = re.compile(rb"""([a-zA-Z]{0,2})('''|\"""|'|")(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(rb"""\\(['"])|(\\\\)""")
_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}")
_KEYWORDS = frozenset(
    b"and assert await case del elif else except for if in is not or print raise return while with yield".split()
)
_BEFORE_WHOLE_VALUE = frozenset(b"= += -= |= return if elif while assert".split())


def tokenize(code: bytes) -> list[bytes]:
    """Each statement's depth, then its tokens."""
    depths = line_depths(code)
    statements: list[list[bytes]] = [[b"\n0"]]
    line = 0
    for token in _TOKEN.findall(code):
        line += token.count(b"\n")
        if token == b"\n":
            if depths[line] is not None:
                statements.append([b"\n%d" % (depths[line] or 0)])
        elif not token.startswith(b"#"):
            statements[-1].append(_plain_string(token) if token[-1] in b"\"'" else token)
    kept = (statement for statement in statements if not _is_docstring(statement))
    return [token for statement in kept for token in _without_wrapping(_without_trailing_commas(statement))]


def _plain_string(token: bytes) -> bytes:
    parts = _STRING_PARTS.fullmatch(token.replace(b"\r\n", b"\n"))
    if not parts:
        return token
    prefix, text = parts[1].lower(), parts[3]
    return b'%b"%b"' % (prefix, _ESCAPE.sub(rb"\1\2", text) if b"\\" in text and b"r" not in prefix else text)


def _is_docstring(statement: list[bytes]) -> bool:
    return len(statement) == 2 and statement[1].startswith((b'"', b'r"', b'u"'))


def _without_trailing_commas(statement: list[bytes]) -> list[bytes]:
    """One that makes a tuple of one stays."""
    kept: list[bytes] = []
    comma_is_optional: list[bool] = []
    for token, following in zip(statement, [*statement[1:], b""], strict=True):
        if token in _OPENING:
            applied = len(kept) > 1 and _ends_value(kept[-1])
            comma_is_optional.append(token == b"{" or applied == (token == b"("))
        elif token in _CLOSING:
            del comma_is_optional[-1:]
        elif token == b"," and comma_is_optional:
            if comma_is_optional[-1] and following in _CLOSING and kept[-1] != b",":
                continue
            comma_is_optional[-1] = True
        kept.append(token)
    return kept


def _ends_value(token: bytes) -> bool:
    """Whether a bracket after it calls or indexes something."""
    last = token[-1:]
    return (last.isalnum() or last in b'_)]}"' or not last.isascii()) and token not in _KEYWORDS


def _without_wrapping(statement: list[bytes]) -> list[bytes]:
    """Drop the parentheses around a whole value or condition, which only let it span lines."""
    close = len(statement) - 1 - (statement[-1] == b":")
    if statement[close] != b")":
        return statement
    depth = 0
    for index in range(close, 0, -1):
        depth += (statement[index] in _CLOSING) - (statement[index] in _OPENING)
        if depth == 1 and statement[index] == b",":
            break
        if not depth:
            leads = statement[index - 1] in _BEFORE_WHOLE_VALUE and index + 1 < close
            return statement[:index] + statement[index + 1 : close] + statement[close + 1 :] if leads else statement
    return statement
