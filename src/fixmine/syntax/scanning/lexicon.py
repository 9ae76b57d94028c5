"""A dialect's patterns, compiled when first needed."""

import re
from functools import cached_property

from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.dialect import CHARACTER, Dialect
from fixmine.syntax.scanning.patterns import HASH, parenthesised, pattern, repeat

# `>>` is two tokens, since it may close two lists of template arguments as `> >` does.
_OPERATORS = rb"->\*?|<<=?|<=>|\+\+|--|&&|\|\||::|\#\#|\.\.\.|[-+*/%&|^<>=!]="
_MACRO_WITH_PARAMETERS = re.compile(rb"\#\s*+define\s++\w++\(")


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
    def _token(self) -> re.Pattern[bytes]:
        """Its group is empty for a comment, a spliced line and the end."""
        tokens = [rb"[\w$\x80-\xff]++", self._quoted, *self._directives, _OPERATORS, rb"\S"]
        return pattern(rb"\s*+(?:", self._comment, rb"|\\\n|\Z|(", b"|".join(tokens), b"))")

    @cached_property
    def handler(self) -> re.Pattern[bytes]:
        """A `catch` of a function-try-block, up to its brace."""
        return pattern(self._gap, rb"catch\s*+", parenthesised(rb"[^()]++", depth=2), self._gap, rb"(?=\{)")

    def tokens(self, code: bytes) -> list[bytes]:
        tokens = list(filter(None, self._token.findall(code.replace(b"\r\n", b"\n"))))
        if b"#" not in code:
            return tokens
        return [self._directive(token) if token[0] == HASH else token for token in tokens]

    def _directive(self, line: bytes) -> bytes:
        """One token, since the end of its line has a meaning. So has a blank before a macro's parameters."""
        mark = b"#(" if _MACRO_WITH_PARAMETERS.match(line) else b"#"
        return b" ".join([mark, *filter(None, self._token.findall(line[1:].replace(b"#", b"\0")))])
