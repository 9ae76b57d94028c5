"""What the text before a brace declares in C or C++: a function, a scope or data."""

import re
from functools import lru_cache

from msgspec import Struct

from fixmine.syntax.languages.c import words
from fixmine.syntax.outline import as_name
from fixmine.syntax.scanning.brackets import flatten
from fixmine.syntax.scanning.dialect import DATA, Header, Opens, Scope
from fixmine.syntax.scanning.patterns import WORD, pattern

_ANGLES = rb"(?:\s*+< *+>)?"
_OPERATOR = rb"(?<!struct )(?<!enum )operator\b\s*+(?:\( *+\))?[^(]{0,200}+(?=\()"
_PARENTHESES = rb"\((?: *+\)|[^()]*+\Z)"  # the second form is a syntax error that need not lose the function
_TOKEN = pattern(
    rb"template\s*+<[^>]{0,2000}+>",
    rb"|(?:(?P<scopes>(?:", WORD, _ANGLES, rb"\s*+::\s*+)*+)",
    rb"(?P<name>", _OPERATOR, rb"|(?:~\s*+)?", WORD, rb")", _ANGLES, rb")(?:\s*+(?P<call>", _PARENTHESES, rb"))?",
    rb"|\( *+\)|\[ *+\]|\{ *+\}|->|::|\S",
)  # fmt: skip
_LABEL = re.compile(rb"\b(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)\s*+:(?!:)")
_DECLARES_PARAMETERS = re.compile(rb"\A\s*+(?:void\s*+)?\Z|[\w>][\s*&]++[A-Za-z_(]|[\w>]\s*+[*&]|\.\.\.")
_POINTER_DECLARATOR = re.compile(rb"\s*+(?:\w++(?:::)?\s*+)?[*&]")
_PLAIN_NAME = pattern(rb"\s*+[\w:]++\s*+")
_BESIDE_SYMBOL = re.compile(rb"\s+(?!\w)|(?<!\w)\s+")
_TEMPLATE_ARGUMENTS = re.compile(rb"< *>|\s")
_NESTED_DECLARATORS = 4


class _Token(Struct, gc=False):
    """A name with its scopes and, if it is called, its arguments; or one symbol or pair of brackets."""

    start: int
    end: int
    text: bytes
    is_name: bool = False
    scopes: bytes = b""
    arguments: bytes | None = None


@lru_cache(maxsize=4096)
def read_header(text: bytes, scope: Scope) -> Header:
    """A final `;` marks the head of a K&R definition."""
    flat = flatten(text)
    labels = [label.end() for label in _LABEL.finditer(flat)] if b":" in flat else []
    tokens = _tokens(text, flat, labels[-1] if labels else 0)
    if not tokens:
        return DATA
    tokens = tokens[_after_stray_macros(tokens, flat) :]
    texts = [token.text for token in tokens]
    if texts[0] in words.STATEMENTS:
        return DATA
    if b"=" in texts:
        return _lambda(tokens, texts.index(b"="))
    return _scope(tokens, texts, scope) or _function(tokens, texts, text, scope)


def _tokens(text: bytes, flat: bytes, start: int) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(flat, start):
        scopes, name, call = match.groups()
        if name is None:
            tokens.append(_Token(match.start(), match.end(), match[0][:8].replace(b" ", b"")))
            continue
        if name.startswith((b"operator", b"~")):
            name = _BESIDE_SYMBOL.sub(b"", text[match.start("name") : match.end("name")])
        arguments = call and text[match.start("call") + 1 : match.end() - call.endswith(b")")]
        tokens.append(_Token(match.start(), match.end(), name, True, scopes, arguments))
    return tokens


def _after_stray_macros(tokens: list[_Token], flat: bytes) -> int:
    """How many tokens are macros that stand for whole declarations and lack a semicolon."""
    first = 0
    for index, token in enumerate(tokens[:-1]):
        called = token.arguments is not None
        if token.scopes or not (words.looks_like_macro(token.text) or (called and token.text not in words.NOT_NAMES)):
            break
        line_breaks = flat.count(b"\n", token.end, tokens[index + 1].start)
        following = tokens[index + 1]
        if not line_breaks or not (following.is_name or following.text.startswith((b"template", b"["))):
            continue
        if called and not words.looks_like_macro(token.text) and _declares_parameters(token):
            break
        may_be_return_type = following.arguments is not None and not words.is_upper_case(following.text)
        if (
            words.stands_alone(token.text)
            or (line_breaks > 1 and (called or not may_be_return_type))
            or (called and not may_be_return_type and not words.qualifies_a_function(token.text))
        ):
            first = index + 1
    return first if any(token.arguments is not None or token.text not in _TRAILERS for token in tokens[first:]) else 0


_TRAILERS = (b"const", b"override", b"final", b"noexcept", b"try")


def _lambda(tokens: list[_Token], equals: int) -> Header:
    if equals and tokens[equals - 1].is_name and [token.text for token in tokens[equals + 1 : equals + 2]] == [b"[]"]:
        name = as_name(tokens[equals - 1].text)
        return Header(Opens.LAMBDA, name, name, tokens[0].start)
    return DATA


def _scope(tokens: list[_Token], texts: list[bytes], outer: Scope) -> Header | None:
    if texts[-3:] == [b"extern", b'"', b'"'] or all(
        token.arguments is None and words.is_upper_case(token.text) for token in tokens
    ):
        return Header(Opens.SCOPE, scope=outer)
    head = tokens[: texts.index(b":")] if b":" in texts else tokens
    keys = [index for index, token in enumerate(head) if token.text in words.CLASS_KEYS or token.text == b"namespace"]
    if not keys or any(_is_declarator(token) for token in head[: keys[0]]):
        return None
    kind, rest = texts[keys[0]], head[keys[0] + 1 :]
    for index, token in enumerate(rest):
        if not token.is_name and token.text != b"[]":
            return None
        if token.arguments is not None and token.text not in words.NOT_NAMES:
            returns_struct = kind in (b"struct", b"union", b"enum") and index and token is rest[-1]
            if returns_struct or not words.looks_like_macro(token.text):
                return None
    if head[keys[0]].arguments is not None and kind not in words.NOT_NAMES:
        return None  # a C function that is called `class` or `namespace`
    if kind == b"enum":
        return DATA
    names = [token for token in rest if token.is_name and token.arguments is None and token.text != b"final"]
    plain = [token for token in names if not words.looks_like_macro(token.text)] or names
    if not plain:
        return Header(Opens.SCOPE, scope=outer)
    prefix = f"{outer.prefix}{_qualified(plain[-1])}::"
    return Header(Opens.SCOPE, scope=Scope(prefix, as_name(plain[-1].text), kind.decode(), outer.is_test))


def _function(tokens: list[_Token], texts: list[bytes], text: bytes, scope: Scope) -> Header:
    found = _declarator(tokens, text, _NESTED_DECLARATORS)
    if found is None:
        return DATA
    index, declarator = found
    last = tokens[-1]
    initialises = b":" in texts[index:] and last.is_name and last.arguments is None and texts[-2] in (b":", b",", b"::")
    if initialises or (last.text == b"requires" and (last.arguments is None or texts[-2] in (b"requires", b"&", b"|"))):
        return Header(Opens.HEADER_PART)
    name, qualified_name, is_test = as_name(declarator.text), _qualified(declarator), False
    if words.is_upper_case(declarator.text) and not declarator.scopes and name != scope.name and texts[-1] != b";":
        typeless = all(text in words.SPECIFIERS for text in texts[:index])
        if declarator.arguments and (typeless or not _declares_parameters(declarator)):
            qualified_name = _macro_call(declarator, text)
            is_test = words.defines_a_test(declarator.text) is not None
    is_test |= name == "LLVMFuzzerTestOneInput"
    return Header(Opens.FUNCTION, name, qualified_name, tokens[0].start, is_test, has_handlers=b"try" in texts[index:])


def _declarator(tokens: list[_Token], text: bytes, depth: int) -> tuple[int, _Token] | None:
    """The likeliest of the calls in a header to be the function's own name and parameters."""
    best: tuple[int, int, _Token] | None = None
    for index, token in enumerate(tokens):
        if best and token.text in (b":", b"->", b"requires", b"try"):
            break
        before = tokens[index - 1] if index else None
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        inside = text[token.start + 1 : token.end - 1] if token.text == b"()" else token.arguments
        if inside is None:
            continue
        if after and after.text in (b"()", b"[]") and depth and (nested := _nested(token, inside, text, depth)):
            return index, nested
        if not token.is_name or token.text in words.NOT_NAMES:
            continue
        if before and before.is_name and before.arguments is None and _wraps_parameters(token, before):
            return index - 1, before
        score = (
            2 * (_declares_parameters(token) or (after is not None and after.text == b"()"))
            + 2 * (bool(token.scopes) or not words.looks_like_macro(token.text))
            + (before is not None and before.arguments is None and before.text not in _TRAILERS)
        )
        if best is None or score >= best[0]:
            best = score, index, token
    return best and best[1:]


def _nested(token: _Token, inside: bytes, text: bytes, depth: int) -> _Token | None:
    """The name in `void (*handler(int sig))(int)` or in `int (max)(int a, int b)`."""
    tokens = _tokens(inside, flatten(inside), 0)
    if _POINTER_DECLARATOR.match(inside):
        found = _declarator(tokens, inside, depth - 1)
        return found and found[1]
    is_macro_call = words.is_upper_case(token.text) and text.startswith(b"(", token.start + len(token.text))
    if _PLAIN_NAME.fullmatch(inside) and not is_macro_call and not token.text.startswith(b"operator"):
        return tokens[-1] if tokens[-1].is_name else None
    return None


def _wraps_parameters(token: _Token, before: _Token) -> bool:
    """`name __P((int a))`, from the days before prototypes."""
    arguments = (token.arguments or b"").strip()
    return (
        arguments.startswith(b"(")
        and arguments.endswith(b")")
        and words.looks_like_macro(token.text) is not None
        and before.text not in words.NOT_NAMES
        and before.text not in _TRAILERS
        and _DECLARES_PARAMETERS.search(arguments[1:-1]) is not None
    )


def _is_declarator(token: _Token) -> bool:
    return token.text not in words.NOT_NAMES and not words.looks_like_macro(token.text) and _declares_parameters(token)


def _declares_parameters(token: _Token) -> bool:
    return token.arguments is not None and _DECLARES_PARAMETERS.search(token.arguments) is not None


def _qualified(token: _Token) -> str:
    return as_name(_TEMPLATE_ARGUMENTS.sub(b"", token.scopes) + token.text if token.scopes else token.text)


def _macro_call(token: _Token, text: bytes) -> str:
    """`TEST(a, b)`. A longer list holds parameters, which a fix may change, so only its first item stays."""
    arguments = [argument.strip() for argument in (token.arguments or b"").split(b",")]
    return as_name(b"%b(%b)" % (token.text, b", ".join(arguments if len(arguments) <= 2 else arguments[:1])))
