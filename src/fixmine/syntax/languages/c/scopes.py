"""The headers of C and C++ that open a class, a namespace or another block of declarations."""

from fixmine.syntax.languages.c import words
from fixmine.syntax.languages.c.declarators import is_surely_declarator, likeliest_name
from fixmine.syntax.languages.c.tokens import Token
from fixmine.syntax.outline import as_name
from fixmine.syntax.scanning.dialect import DATA, Header, Opens, Scope


def read_scope(tokens: list[Token], texts: list[bytes], outer: Scope) -> Header | None:
    is_linkage = texts[-3:] == [b"extern", b'"', b'"'] or texts == [b"export"]
    if is_linkage or all(token.is_word and words.is_upper_case(token.text) for token in tokens):
        return Header(Opens.SCOPE, scope=outer)
    colon = texts.index(b":") if b":" in texts else len(texts)
    head = tokens[:colon]
    if not words.ACCESS.isdisjoint(texts[colon:]):  # only a class has bases, whatever macro stands for `class`
        return _named(head, outer)
    key = next((index for index, token in enumerate(head) if token.is_word and token.text in words.SCOPE_KEYS), None)
    if key is None or any(map(is_surely_declarator, head[:key])) or _declares_something(texts[key], head[key + 1 :]):
        return None
    return DATA if texts[key] == b"enum" else _named(head[key + 1 :], outer)


def _declares_something(key: bytes, rest: list[Token]) -> bool:
    """Whether `struct x` is only the type of what follows it."""
    if any(not token.is_name and token.text != b"[]" for token in rest):
        return True
    calls = [token for token in rest if token.is_call and token.text not in words.RESERVED]
    may_be_returned = key in (b"struct", b"union", b"enum") and len(rest) > 1
    return any(not words.looks_like_macro(call.text) or (may_be_returned and call is rest[-1]) for call in calls)


def _named(tokens: list[Token], outer: Scope) -> Header:
    name = likeliest_name([token for token in tokens if token.text not in words.SCOPE_KEYS])
    if name is None:
        return Header(Opens.SCOPE, scope=outer)
    return Header(Opens.SCOPE, scope=Scope(f"{outer.prefix}{name.qualified_name}::", as_name(name.text)))
