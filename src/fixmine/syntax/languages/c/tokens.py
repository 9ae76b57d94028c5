"""A C or C++ header as names, calls and symbols, with all that is nested in brackets out of the way."""

import re

from msgspec import Struct

from fixmine.syntax.outline import as_name
from fixmine.syntax.scanning.patterns import WORD, pattern, repeat

_ANGLES = rb"(?:\s*+< *+>)?"
_OPERATOR = rb"(?<!struct )(?<!enum )operator\b\s*+(?:\( *+\))?[^(]{0,200}+(?=\()"
_PARENTHESES = rb"\((?: *+\)|[^()]*+\Z)"  # the second form is a syntax error that need not lose the function
_TOKEN = pattern(
    rb"(?P<template>template\s*+< *+>)",
    rb"|(?P<scopes>", repeat(WORD + _ANGLES + rb"\s*+::\s*+(?=[\w~])"), rb")",
    rb"(?P<name>", _OPERATOR, rb"|(?:~\s*+)?", WORD, rb"|\d\w*+)", _ANGLES, rb"(?:\s*+(?P<call>", _PARENTHESES, rb"))?",
    rb"|\( *+\)|\[ *+\]|\{ *+\}|->|::|\S",
)  # fmt: skip
_BESIDE_SYMBOL = re.compile(rb"\s+(?!\w)|(?<!\w)\s+")
_SPECIALISED_OPERATOR = re.compile(rb"(operator(?:<<|[^\w ])[^\w<]*+)<(?!=).*>")
_TEMPLATE_ARGUMENTS = re.compile(rb"< *+>|\s")
_DECLARES_PARAMETERS = re.compile(rb"\A\s*+(?:void\s*+)?\Z|[\w>][\s*&]++[A-Za-z_(]|[\w>]\s*+[*&]|\.\.\.")


class Token(Struct, gc=False):
    """A name with its scopes, or one symbol or pair of brackets. `arguments` is what its parentheses hold."""

    start: int
    end: int
    text: bytes
    arguments: bytes | None = None
    is_name: bool = False
    scopes: bytes = b""

    @property
    def is_call(self) -> bool:
        return self.is_name and self.arguments is not None

    @property
    def is_word(self) -> bool:
        return self.is_name and self.arguments is None

    @property
    def has_parameters(self) -> bool:
        return self.arguments is not None and declares_parameters(self.arguments)

    @property
    def qualified_name(self) -> str:
        return as_name(_TEMPLATE_ARGUMENTS.sub(b"", self.scopes) + self.text if self.scopes else self.text)

    def is_constructor(self, class_name: str) -> bool:
        """Or a destructor: neither has a return type."""
        owner = self.qualified_name.split("::")[-2:][0] if self.scopes else class_name
        return self.is_call and (self.text.startswith(b"~") or as_name(self.text) == owner)


def declares_parameters(text: bytes) -> bool:
    """`int a, char *b` or nothing, as opposed to the arguments of a macro."""
    return _DECLARES_PARAMETERS.search(text) is not None


def tokenize(text: bytes, flat: bytes, position: int = 0) -> list[Token]:
    """`flat` is the text, flattened."""
    tokens = []
    for match in _TOKEN.finditer(flat, position):
        template, scopes, name, call = match.groups()
        start, end = match.span()
        if name is None:
            symbol = b"template<>" if template else match[0].replace(b" ", b"")
            tokens.append(Token(start, end, symbol, text[start + 1 : end - 1] if symbol == b"()" else None))
            continue
        if name.startswith((b"operator", b"~")):
            name = _special_name(text[match.start("name") : match.end("name")])
        arguments = call and text[match.start("call") + 1 : end].removesuffix(b")")
        tokens.append(Token(start, end, name, arguments, True, scopes))
    return tokens


def _special_name(source: bytes) -> bytes:
    name = _BESIDE_SYMBOL.sub(b"", b" ".join(source.partition(b"[[")[0].split()))
    specialised = _SPECIALISED_OPERATOR.fullmatch(name)
    return specialised[1] if specialised else name
