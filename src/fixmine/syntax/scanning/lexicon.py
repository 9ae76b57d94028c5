"""A dialect's patterns, compiled when first needed."""

import re
from functools import cached_property

from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.dialect import CHARACTER, Dialect
from fixmine.syntax.scanning.patterns import parenthesised, pattern, repeat

_OPERATORS = rb"->\*?|<<=?|>>>?=?|<=>|\+\+|--|&&|\|\||::|\#\#|\.\.\.|[-+*/%&|^<>=!]="


class Lexicon:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._comment = dialect.comment
        self._quoted = dialect.string + b"|" + CHARACTER
        self._directives = [preprocessor.DIRECTIVE] if dialect.preprocessed else []
        live = [b"(?!" + preprocessor.NEVER + b")" + directive for directive in self._directives]
        self._gap = repeat(rb"\s++", self._comment, *live, rb"\A\xef\xbb\xbf")

    @cached_property
    def gap(self) -> re.Pattern[bytes]:
        """What stands between two declarations."""
        return pattern(self._gap)

    @cached_property
    def statement(self) -> re.Pattern[bytes]:
        return pattern(self.dialect.statement)

    @cached_property
    def to_brace(self) -> re.Pattern[bytes]:
        """Up to and including the next brace, or the `#` of a directive."""
        plain = rb"""[^{}/"'#]++""" if self.dialect.preprocessed else rb"""[^{}/"']++"""
        return pattern(repeat(plain, self._comment, self._quoted, rb"[/']"), b".?")

    @cached_property
    def comment_or_directive(self) -> re.Pattern[bytes]:
        return pattern(b"|".join([self._comment, *self._directives]))

    @cached_property
    def literal(self) -> re.Pattern[bytes]:
        return pattern(self._comment, b"|", self._quoted)

    @cached_property
    def token(self) -> re.Pattern[bytes]:
        """Its group is empty for a comment."""
        tokens = [rb"[\w$\x80-\xff]++", self._quoted, *self._directives, _OPERATORS, rb"\S"]
        return pattern(rb"\s*+(?:", self._comment, b"|(", b"|".join(tokens), b"))")

    @cached_property
    def handler(self) -> re.Pattern[bytes]:
        """A `catch` of a function-try-block, up to its brace."""
        return pattern(self._gap, rb"catch\s*+", parenthesised(rb"[^()]++", depth=2), self._gap, rb"(?=\{)")
