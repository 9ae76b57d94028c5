"""Where a definition begins. What stands before it needs no semicolon if it is a label or a macro."""

import re
from itertools import pairwise

from fixmine.syntax.languages.c import words
from fixmine.syntax.languages.c.declarators import is_surely_declarator
from fixmine.syntax.languages.c.tokens import Token, declares_parameters

_LABEL = re.compile(
    rb"(?:\b(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)|\A[A-Z_]++)\s*+:(?!:)"
    rb"|@end\b"  # of an Objective-C interface
)
_EMPTY_LINE = re.compile(rb"\n\r?\n")


def after_labels(flat: bytes) -> int:
    return max((label.end() for label in _LABEL.finditer(flat)), default=0) if b":" in flat or b"@" in flat else 0


def without_stray_macros(tokens: list[Token], text: bytes, class_name: str) -> list[Token]:
    """Drop the leading lines of macros that stand for whole declarations."""
    first = 0
    for index, (token, following) in enumerate(pairwise(tokens), start=1):
        if not _may_be_macro(token) or token.is_constructor(class_name):
            break
        if _starts_line(token, following, text) and _is_stray(token, following, text, class_name):
            first = index
    rest = tokens[first:]
    return tokens if all(token.is_word and token.text in words.TRAILERS for token in rest) else rest


def without_unfinished_functions(tokens: list[Token], text: bytes, class_name: str) -> list[Token]:
    """Drop the functions before the last declaration whose body is a macro, or whose semicolon is missing."""
    first, name = 0, None
    next_line = None  # the first token on a line below that name
    for index, token in enumerate(tokens):
        if name and token.text in words.AFTER_PARAMETERS:
            break
        if name and not next_line and _may_part(tokens[index - 1], token, text):
            next_line = index
        if is_surely_declarator(token):
            if next_line and token.text != name and (next_line < index or token.is_constructor(class_name)):
                first = next_line
            name, next_line = token.text, None
        elif next_line and token.text in words.SCOPE_KEYS:
            first, name, next_line = next_line, None, None
    return tokens[first:]


def after_unfinished_variable(tokens: list[Token], text: bytes, equals: int) -> list[Token]:
    """The function, if any, on the lines below an initialiser whose semicolon is missing."""
    for index, (token, following) in enumerate(pairwise(tokens[equals:]), start=equals + 1):
        if _may_part(token, following, text):
            return tokens[index:] if any(map(is_surely_declarator, tokens[index + 1 :])) else []
    return []


def _may_part(before: Token, token: Token, text: bytes) -> bool:
    return (before.is_name or before.text in (b"()", b"[]", b'"')) and _starts_line(before, token, text)


def _starts_line(before: Token, token: Token, text: bytes) -> bool:
    return (token.is_name or token.text in (b"template<>", b"[]")) and b"\n" in text[before.end : token.start]


def _may_be_macro(token: Token) -> bool:
    if token.scopes or not token.is_name:
        return False
    if words.looks_like_macro(token.text) or words.stands_alone(token.text):
        return True
    return token.is_call and token.text not in words.RESERVED and not token.has_parameters


def _is_stray(macro: Token, following: Token, text: bytes, class_name: str) -> bool:
    gap = text[macro.end : following.start]
    adjacent = gap.count(b"\n") == 1
    needs_type = _needs_return_type(following, class_name)
    if macro.is_call and adjacent and needs_type:
        return False
    if words.stands_alone(macro.text):
        return True
    if words.qualifies_a_function(macro.text) and not _EMPTY_LINE.search(gap):
        return False
    return macro.is_call or not (adjacent or needs_type)


def _needs_return_type(token: Token, class_name: str) -> bool:
    if not token.is_call or token.is_constructor(class_name):
        return False
    first_argument = (token.arguments or b"").partition(b",")[0]
    return not words.is_upper_case(token.text) or (bool(first_argument) and declares_parameters(first_argument))
