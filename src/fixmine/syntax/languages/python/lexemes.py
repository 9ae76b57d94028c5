"""Python's strings, comments and logical lines, in a form that fits Python 2 and 3 alike."""

import re
from functools import lru_cache

from fixmine.syntax.scanning.patterns import pattern, repeat


def _string(quote: bytes) -> bytes:
    triple = quote * 3 + repeat(rb"[^%b\\]++" % quote, rb"\\.", rb"%b(?!%b)" % (quote, quote * 2))
    single = quote + repeat(rb"[^%b\\\n]++" % quote, rb"\\\r?.")
    return rb"%b(?:%b)?|%b%b?" % (triple, quote * 3, single, quote)


COMMENT = rb"\#[^\r\n]*+"
STRING = _string(b'"') + b"|" + _string(b"'")
LITERAL = pattern(COMMENT, b"|", STRING)

_TOKEN = pattern(
    COMMENT, rb"|(?:[rRbBuUfFtT]{1,2})?(?:", STRING, rb")",
    rb"|[\w\x80-\xff]++|\n|\*\*=?|//=?|<<=?|>>=?|->|[-+*/%&|^<>=!:@]=|[^\s\\]"
)  # fmt: skip
_STRING_PARTS = re.compile(rb"""([a-zA-Z]{0,2})('''|\"""|'|")(.*)\2""", re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))
_BRACKETS = bytes.maketrans(b"[]{}", b"()()")


def open_brackets(code: bytes) -> int:
    """How many more brackets the code opens than it closes."""
    return _balance(LITERAL.sub(b"", code))


def _balance(bare_code: bytes) -> int:
    brackets = bare_code.translate(_BRACKETS, _NOT_BRACKETS)
    return 2 * brackets.count(b"(") - len(brackets)


@lru_cache(maxsize=256)
def width(indent: bytes) -> int:
    return len(indent.rpartition(b"\f")[2].expandtabs(8))


def line_depths(code: bytes) -> list[int | None]:
    bare = LITERAL.sub(lambda match: b"" if match[0][0] == 35 else b"_" + b"\\\n" * match[0].count(b"\n") + b"_", code)
    depths: list[int | None] = []
    indents: list[int] = []
    brackets, continued = 0, False
    for line in bare.split(b"\n"):
        statement = line.lstrip()
        if brackets > 0 or continued or not statement:
            depths.append(None)
        else:
            indent = width(line[: len(line) - len(statement)])
            while indents and indents[-1] >= indent:
                indents.pop()
            depths.append(len(indents))
            indents.append(indent)
        brackets += _balance(statement)
        continued = statement.endswith((b"\\", b"\\\r"))
    return depths


def tokens(code: bytes) -> list[bytes]:
    """Each statement's depth and tokens, without docstrings and what a formatter may change."""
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
    return [token for statement in statements if not _is_docstring(statement) for token in _tidy(statement)]


def _plain_string(token: bytes) -> bytes:
    parts = _STRING_PARTS.fullmatch(token.replace(b"\r\n", b"\n"))
    return b'%b"%b"' % (parts[1].lower(), parts[3]) if parts else token


def _is_docstring(statement: list[bytes]) -> bool:
    return len(statement) == 2 and statement[1].startswith((b'"', b'r"', b'u"'))


def _tidy(statement: list[bytes]) -> list[bytes]:
    """Drop each trailing comma that does not make a tuple of one."""
    kept: list[bytes] = []
    comma_is_optional: list[bool] = []
    for token, following in zip(statement, [*statement[1:], b""], strict=True):
        if token in (b"(", b"[", b"{"):
            applied = kept[-1] in (b")", b"]") or (kept[-1][-1:].isalnum() and kept[-1] not in _KEYWORDS)
            comma_is_optional.append(token == b"{" or applied == (token == b"("))
        elif token in (b")", b"]", b"}"):
            comma_is_optional = comma_is_optional[:-1]
        elif token == b"," and comma_is_optional:
            if comma_is_optional[-1] and following in (b")", b"]", b"}") and kept[-1] != b",":
                continue
            comma_is_optional[-1] = True
        kept.append(token)
    return kept


_KEYWORDS = frozenset(
    b"and assert await case del elif else except for if in is not or print raise return while with yield".split()
)
