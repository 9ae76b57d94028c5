"""Which of the names in a header is the function's own, among macros that look just like it."""

import re

from fixmine.syntax.languages.c import words
from fixmine.syntax.languages.c.tokens import Token, declares_parameters, tokenize
from fixmine.syntax.scanning.brackets import flatten

_POINTER = re.compile(rb"\s*+(?:\w++(?:::)?\s*+)?[*&]")
_ONE_OR_TWO_NAMES = re.compile(rb"\s*+[\w:]++\s*+(?:,\s*+\w++\s*+)?")
_NESTING = 4
_NOTHING = Token(0, 0, b"")


def find_declarator(tokens: list[Token], class_name: str = "", depth: int = _NESTING) -> tuple[int, Token] | None:
    """The function's name, and the index of the token that is or holds it."""
    found, best = None, 0
    padded = [_NOTHING, *tokens, _NOTHING]
    for index, (before, token, after) in enumerate(zip(padded, tokens, padded[2:], strict=False)):
        if found and token.text in words.AFTER_PARAMETERS:
            break
        if token.arguments is None:
            continue
        if depth and (inner := _enclosed(token, after, depth)):
            return index, inner
        if not found and (inner := _wrapped(token, before)):
            return index, inner
        if not token.is_name or token.text in words.RESERVED_IN_C:
            continue
        if _wraps_parameters(token, before):
            return index - 1, before
        if (score := _likelihood(token, before, after, class_name)) >= best:
            found, best = (index, token), score
    return found


def _likelihood(call: Token, before: Token, after: Token, class_name: str) -> int:
    if call.text in words.RESERVED:
        return 0
    has_type = before is not _NOTHING and not before.is_call and before.text not in words.TRAILERS
    has_parameters = call.has_parameters or after.text == b"()"
    is_no_macro = bool(call.scopes) or not words.looks_like_macro(call.text)
    return 1 + has_type + 2 * has_parameters + 2 * is_no_macro + 4 * call.is_constructor(class_name)


def _enclosed(token: Token, after: Token, depth: int) -> Token | None:
    """The name in `void (*handler(int sig))(int)`, `int (max)(int a)` or `STDMETHOD_(int, Size)()`."""
    if after.text not in (b"()", b"[]") or token.text.startswith(b"operator"):
        return None
    inside = token.arguments or b""
    tokens = tokenize(inside, flatten(inside))
    if _POINTER.match(inside):
        found = find_declarator(tokens, depth=depth - 1)
        return found and found[1]
    return likeliest_name(tokens) if after.text == b"()" and _ONE_OR_TWO_NAMES.fullmatch(inside) else None


def _wrapped(macro: Token, before: Token) -> Token | None:
    """The name in glibc's `int __NTH (atoi (const char *text))`, or in `INLINE(int size(Item item))`."""
    inside = macro.arguments or b""
    if b"(" not in inside or not words.looks_like_macro(macro.text) or macro.text in words.RESERVED:
        return None
    *returned, last = tokenize(inside, flatten(inside))
    has_type = all(token.is_word or token.text in (b"*", b"&") for token in returned) and (returned or before.is_word)
    return last if has_type and last.is_call and last.arguments and last.has_parameters else None


def likeliest_name(tokens: list[Token]) -> Token | None:
    """The last word that is no macro, or else the last word."""
    names = [token for token in tokens if token.is_word and token.text != b"final"]
    plain = [token for token in names if not words.looks_like_macro(token.text)] or names
    return plain[-1] if plain else None


def _wraps_parameters(call: Token, before: Token) -> bool:
    """`name __P((int a))`, from the days before prototypes, or `max BOOST_PREVENT_MACRO_SUBSTITUTION (T a)`."""
    if not before.is_word or before.text in words.RESERVED or before.text in words.TRAILERS:
        return False
    inside = (call.arguments or b"").strip()
    is_doubled = inside.startswith(b"(") and inside.endswith(b")") and declares_parameters(inside[1:-1])
    return bool(is_doubled and words.looks_like_macro(call.text)) or b"PREVENT_MACRO" in call.text


def is_surely_declarator(token: Token) -> bool:
    is_plain = token.text not in words.RESERVED and not words.looks_like_macro(token.text)
    return token.is_call and is_plain and token.has_parameters
