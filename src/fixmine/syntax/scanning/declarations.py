"""Reading the text between braces: statements that end in `;`, and the header before the next brace."""

import re
import time

from msgspec import Struct

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.outline import Span, leading_comment
from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.dialect import Header, Opens, Scope
from fixmine.syntax.scanning.lexicon import Lexicon
from fixmine.syntax.scanning.patterns import WORD, WORD_START, end_of, pattern
from fixmine.syntax.scanning.preprocessor import ELSE

SEMICOLON, HASH, ARROW = b";#-"
_BLANK = bytes(10 if byte == 10 else 32 for byte in range(256))
_NOT_PLAIN = re.compile(rb"""[/"'#]""")
_OLD_STYLE_HEAD = pattern(WORD_START, WORD, rb"\s*+\([\w\s,]++\)(?=[\s)]*+(?:\(\s*\)\s*)?[A-Za-z_])")
_OLD_STYLE_PARAMETERS = 64


class Declaration(Struct, frozen=True, gc=False):
    """Comments and directives from `gap`, then text from `start`, up to the character at `stop`."""

    gap: int
    start: int
    stop: int


class Reader:
    """`looked_ahead` is set whenever a result depends on text beyond it."""

    def __init__(self, lexicon: Lexicon, code: bytes) -> None:
        self._lexicon = lexicon
        self._code = code
        self._deadline = time.process_time() + limits.PARSE_SECONDS
        self._calls = 0
        self.looked_ahead = False

    def declarations(self, position: int, limit: int) -> list[Declaration]:
        """All but the last end in `;`. That stops at a brace, an arrow, a directive to act on, or `limit`."""
        found = []
        while True:
            start = end_of(self._lexicon.gap, self._code, position, limit)
            is_directive = start < limit and self._code[start] == HASH and self._lexicon.dialect.preprocessed
            stop = start if is_directive else self.header_end(start, limit)
            found.append(Declaration(position, start, stop))
            if stop == limit or self._code[stop] != SEMICOLON:
                return found
            position = stop + 1

    def header_end(self, position: int, limit: int) -> int:
        code = self._code
        while (position := end_of(self._lexicon.statement, code, position, limit)) < limit:
            if code[position] in b";{}-":
                break
            self.check_time()
            if code[position] != HASH:  # parentheses that do not close, or that hold a directive
                self.looked_ahead = True
                position += 1
                continue
            keyword, after = preprocessor.read_directive(code, position)
            if keyword == ELSE:
                self.looked_ahead = True
                after = preprocessor.arm_end(code, position)
                if code.find(b"{", position, after) >= 0:
                    break  # a definition of its own follows, so this was no header
            position = min(after, limit)
        return position

    def header(self, start: int, stop: int, scope: Scope) -> Header:
        self.check_time()
        return self._lexicon.dialect.read_header(self._plain(start, stop + 2 * (self._code[stop] == ARROW)), scope)

    def old_style(self, declarations: list[Declaration], scope: Scope, header: Header) -> tuple[Declaration, Header]:
        """A K&R definition's parameters were taken for statements: go back to its head, if there is one."""
        last = declarations[-1]
        if self._lexicon.dialect.preprocessed and (
            last.start == last.stop or b"#" in self._code[last.start : last.stop]
        ):
            for earlier in reversed(declarations[-_OLD_STYLE_PARAMETERS:-1]):
                text = self._plain(earlier.start, earlier.stop)
                if heads := list(_OLD_STYLE_HEAD.finditer(text)):
                    found = self._lexicon.dialect.read_header(text[: heads[-1].end()] + b";", scope)
                    if found.opens is Opens.FUNCTION and header.name in ("", found.name):
                        return earlier, found
        return last, header

    def leading_comment(self, gap: int, start: int) -> Span | None:
        code = self._code
        if code.find(b"/", gap, start) < 0:
            return None
        found = self._lexicon.comment_or_directive.finditer(code, gap, start)
        return leading_comment(code, reversed([match.span() for match in found if code[match.start()] != HASH]), start)

    def check_time(self) -> None:
        self._calls += 1
        if not self._calls % 16 and time.process_time() > self._deadline:
            raise UnusableError("parse-time", f"Parsing it took over the limit of {limits.PARSE_SECONDS} s.")

    def _plain(self, start: int, end: int) -> bytes:
        """The text without comments, strings, directives and all arms but the first. Offsets stay."""
        text = self._code[start:end]
        if not _NOT_PLAIN.search(text):
            return text
        text = self._lexicon.literal.sub(_blank_literal, text)
        plain = bytearray(text)
        position = text.find(b"#") if self._lexicon.dialect.preprocessed else -1
        while position >= 0:
            keyword, after = preprocessor.read_directive(text, position)
            if keyword == ELSE:
                after = preprocessor.arm_end(text, position)
            plain[position:after] = text[position:after].translate(_BLANK)
            position = text.find(b"#", after)
        return bytes(plain)


def _blank_literal(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_BLANK) if text.startswith(b"/") else b'""'[: len(text)].ljust(len(text))
