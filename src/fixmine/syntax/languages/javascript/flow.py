"""Blanks those of Flow's annotations that TypeScript's grammar may not read."""

import re
from collections.abc import Iterator

import tree_sitter_typescript
from msgspec import Struct
from tree_sitter import Language

from fixmine.syntax.grammar.recovery import blank
from fixmine.syntax.outline import Span

TSX = Language(tree_sitter_typescript.language_tsx())

_LITERAL = rb"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\(?s:.))*+`?"""
_CODE = re.compile(
    _LITERAL
    + rb"""
    | (?:(?<=[(=,])|(?<=[(=,]\ )) /(?![/*>]) (?:[^/\\\n[]|\\.|\[(?:[^]\\\n]|\\.){0,200}+\]){1,500}+ /
    | (?P<spare> \n (?:export\ )? (?:(?:opaque\ )?type|declare|interface)\ \w.*
          (?:\n[ \t})>|].*|\n(?=\n[ \t]))*+
        | (?::\ *+)?%checks | \.\.\.(?=,?\s*+\}) | \n[ \t]++[+-](?=\w++:) )
    | (?P<bounds> <\s*+ (?:[+-]?\w++,\s*+){0,9} [+-]?\w++:\s )
    | (?P<variable> \b(?:const|let|var)\ \w++(?=:) )
    | \?\.|\?\?|\?(?=[:,)]) | \bclass\s | [][(){}?:;]
    """,
    re.VERBOSE,
)
_CAST_END = re.compile(rb":\s*+[\w$.<>?, ]{1,200}+\)")
_TYPE = re.compile(_LITERAL + rb"|=>|[][(){}<>,;=]")


class _Bracket(Struct):
    opener: bytes
    open_conditionals: int = 0


def as_typescript(code: bytes) -> bytes:
    return blank(code, _annotations(code))


def _annotations(code: bytes) -> Iterator[Span]:
    """Type declarations, bounded type parameters, and the types of variables, arguments and fields."""
    brackets = [_Bracket(b"")]
    class_depth = position = 0
    while match := _CODE.search(code, position):
        token, position, inner = match[0], match.end(), brackets[-1]
        if match.lastgroup == "spare":
            yield match.span()
        elif match.lastgroup == "bounds":
            position = _type_end(code, position, b">") + 1
            yield match.start(), position
        elif match.lastgroup == "variable":
            position = _type_end(code, position, b",;=")
            yield match.end(), position
        elif token == b"{" and class_depth == len(brackets):
            brackets.append(_Bracket(b"class"))
            class_depth = 0
        elif token in b"([{":
            brackets.append(_Bracket(token))
        elif token in b")]}" and len(brackets) > 1:
            brackets.pop()
        elif token.startswith(b"class"):
            class_depth = len(brackets)
        elif token == b"?":
            inner.open_conditionals += 1
        elif token == b";":
            inner.open_conditionals = 0
        elif token == b":" and inner.open_conditionals:
            inner.open_conditionals -= 1
        elif token == b":" and inner.opener in (b"(", b"class") and not _is_return_type(code, match.start()):
            position = _type_end(code, position, b",;=")
            yield match.start(), position


def _is_return_type(code: bytes, colon: int) -> bool:
    return code[colon - 1 : colon] == b")" and _CAST_END.match(code, colon) is None


def _type_end(code: bytes, start: int, stops: bytes) -> int:
    depth = 0
    for match in _TYPE.finditer(code, start):
        token = match[0]
        if len(token) > 1:
            continue
        if not depth and (token in stops or token in b")]}"):
            return match.start()
        depth += (token in b"([{<") - (token in b")]}>")
    return len(code)
