"""What the text before a brace declares in C or C++: a function, a scope or data."""

import re
from functools import lru_cache

from fixmine.syntax.languages.c import starts, words
from fixmine.syntax.languages.c.declarators import find_declarator
from fixmine.syntax.languages.c.scopes import read_scope
from fixmine.syntax.languages.c.tokens import Token, tokenize
from fixmine.syntax.outline import as_name
from fixmine.syntax.scanning.brackets import flatten
from fixmine.syntax.scanning.dialect import DATA, Header, Opens, Scope

# Most headers are a type, a name and parameters, with nothing that could be a macro where it matters.
_ORDINARY = re.compile(
    rb"(?!typedef\b)[A-Z]*+[a-z]\w*+[\s*&](?:[\w\s*&]*[\s*&])?(?P<qualified>(?:\w++::)?(?P<name>[A-Z]*+[a-z]\w*+))"
    rb"\s*+\([^()]*+\)\s*+(?:const\s*+)?(?:override\s*+)?"
)
_POINTER_NAME = re.compile(rb"\s*+\*\s*+(\w++)\s*+")
_FUZZ_TARGET = "LLVMFuzzerTestOneInput"


def read_header(text: bytes, scope: Scope) -> Header:
    """A final `;` marks the head of a K&R definition."""
    ordinary = _ORDINARY.fullmatch(text)
    if ordinary and ordinary["name"] not in words.RESERVED and b"operator" not in text:
        name = as_name(ordinary["name"])
        return Header(Opens.FUNCTION, name, as_name(ordinary["qualified"]), is_test=name == _FUZZ_TARGET)
    return _read_any_header(text, scope)


@lru_cache(maxsize=4096)
def _read_any_header(text: bytes, scope: Scope) -> Header:
    flat = flatten(text)
    tokens = starts.without_stray_macros(tokenize(text, flat, starts.after_labels(flat)), text, scope.name)
    tokens = starts.without_unfinished_functions(tokens, text, scope.name)
    texts = [token.text for token in tokens]
    if not texts or texts[0] in words.STATEMENTS or b"@" in texts or b"(" in texts:
        return DATA  # `@` is Objective-C, and `(` a macro's argument list that is still open
    if b"=" in texts:
        equals = max(index for index, symbol in enumerate(texts) if symbol == b"=")
        if texts[equals + 1 : equals + 2] == [b"[]"]:
            return _lambda(tokens[:equals])
        tokens = starts.after_unfinished_variable(tokens, text, equals)
        if not tokens:
            return DATA
        texts = texts[-len(tokens) :]
    if _goes_on(tokens, texts, text):
        return Header(Opens.HEADER_PART)
    return read_scope(tokens, texts, scope) or (DATA if b"typedef" in texts else _function(tokens, text, scope))


def _lambda(target: list[Token]) -> Header:
    pointers = [found[1] for token in target if (found := _POINTER_NAME.fullmatch(token.arguments or b""))]
    names = [token.text for token in target[-1:] if token.is_word] or pointers
    if not names:
        return DATA
    name = as_name(names[0])
    return Header(Opens.LAMBDA, name, name, target[0].start)


def _goes_on(tokens: list[Token], texts: list[bytes], text: bytes) -> bool:
    """Whether the brace opens an initialiser, a default argument or a requires-expression, and not yet the body."""
    last = tokens[-1]
    if last.is_call and text[last.end - 1 : last.end] != b")":
        return b"=" in (last.arguments or b"")
    if len(tokens) < 2:
        return False
    if last.text == b"requires":
        return b"requires" in texts[:-1] and texts[-2] in (b"requires", b"&", b"|", b"and", b"or")
    if b":" not in texts or texts[-2] not in (b":", b",", b"::") or not (last.is_word or last.text == b"decltype"):
        return False
    is_macro = words.is_upper_case(last.text) and last.end < len(text)  # `: INIT_MEMBERS {`, not `: URL{`
    head = tokens[: texts.index(b":")]
    is_class = any(token.text in words.SCOPE_KEYS for token in head) or not words.ACCESS.isdisjoint(texts)
    return not is_macro and not is_class and any(token.is_call for token in head)


def _function(tokens: list[Token], text: bytes, scope: Scope) -> Header:
    found = find_declarator(tokens, scope.name)
    if found is None:
        return DATA
    index, declarator = found
    name, qualified_name = as_name(declarator.text), declarator.qualified_name
    is_test = name == _FUZZ_TARGET
    if not text.endswith(b";") and not declarator.is_constructor(scope.name) and _is_macro(declarator, tokens[:index]):
        qualified_name, is_test = _macro_call(declarator), words.defines_a_test(declarator.text) is not None
    has_handlers = any(token.text == b"try" for token in tokens[index + 1 :])
    return Header(Opens.FUNCTION, name, qualified_name, tokens[0].start, is_test, has_handlers=has_handlers)


def _is_macro(declarator: Token, before: list[Token]) -> bool:
    if declarator.scopes or not declarator.arguments:
        return False
    if not words.is_upper_case(declarator.text):
        return not before and not declarator.has_parameters and declarator.text[:4].isupper()  # DECLAREreader(a)
    return not declarator.has_parameters or all(token.text in words.SPECIFIERS for token in before)


def _macro_call(token: Token) -> str:
    """`TEST(a, b)`. A longer list holds parameters, which a fix may change, so only its first item stays."""
    arguments = [argument.strip() for argument in (token.arguments or b"").split(b",")]
    return as_name(b"%b(%b)" % (token.text, b", ".join(arguments if len(arguments) <= 2 else arguments[:1])))
