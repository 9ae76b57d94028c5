"""The scanner for C, C++ and Java: it reads the header before each brace and steps over function bodies.

It never looks at the statements of a function, so macros and syntax errors in them cannot mislead it.
"""

import re
import time
from collections.abc import Sequence

from msgspec import Struct

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.outline import Function, Literal, Outline, Span, leading_comment
from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.bodies import CLOSE, OPEN, Bodies, end_by_layout
from fixmine.syntax.scanning.dialect import CHARACTER, LOOKAHEAD, Dialect, Header, Opens, Scope
from fixmine.syntax.scanning.patterns import WORD, WORD_START, find_literals, parenthesised, pattern, repeat
from fixmine.syntax.scanning.preprocessor import ELSE, ENDIF

_SEMICOLON, _HASH, _MINUS = b";#-"
_KEY_BYTES = 160
_BLANK = bytes(10 if byte == 10 else 32 for byte in range(256))
_NOT_PLAIN = re.compile(rb"""[/"'\\]""")
_OLD_STYLE_HEAD = pattern(WORD_START, WORD, rb"\s*+\([\w\s,]++\)(?=[\s)]*+(?:\(\s*\)\s*)?[A-Za-z_])")
_OLD_STYLE_PARAMETERS = 64
_OPERATORS = rb"->\*?|<<=?|>>>?=?|<=>|\+\+|--|&&|\|\||::|\#\#|\.\.\.|[-+*/%&|^<>=!]="


class _Known(Struct, frozen=True, gc=False):
    """A stretch of text that ends a function: the same text in the same scope gives the same function."""

    text: bytes
    scope: Scope
    offset: int
    function: Function


class BraceOutline(Struct, frozen=True):
    code: bytes
    functions: list[Function]
    scanner: "BraceScanner"
    simplified: bytes
    known: dict[bytes, _Known]

    def literals(self, function: Function) -> Sequence[Literal]:
        return find_literals(self.scanner.literal, self.simplified, function)

    def tokens(self, function: Function) -> Sequence[bytes]:
        matches = self.scanner.token.finditer(self.simplified, function.start, function.end)
        tokens = (self.code[match.start() : match.end()] for match in matches if not match["comment"])
        return [b" ".join(token.split()) if token[0] == _HASH else token.replace(b"\r", b"") for token in tokens]


class BraceScanner:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.bodies = Bodies(dialect)
        comment, quoted = dialect.comment, dialect.string + b"|" + CHARACTER
        directives = [preprocessor.DIRECTIVE] if dialect.preprocessed else []
        live_directives = [b"(?!" + preprocessor.NEVER + b")" + directive for directive in directives]
        gap = repeat(rb"\s++", comment, *live_directives, rb"\A\xef\xbb\xbf")
        self.declaration = pattern(b"(", gap, b")", dialect.statement)
        self.statement = pattern(dialect.statement)
        self.comment_or_directive = pattern(b"|".join([comment, *directives]))
        self.literal = pattern(comment, b"|", quoted)
        self.token = pattern(
            b"|".join([b"(?P<comment>%b)" % comment, quoted, *directives, rb"[\w$\x80-\xff]++", _OPERATORS, rb"\S"])
        )
        self.handler = pattern(gap, rb"catch\s*+", parenthesised(rb"[^()]++", depth=2), gap, rb"(?=\{)")

    def parse(self, code: bytes, like: Outline | None = None) -> BraceOutline:
        simplified = self.dialect.simplify(code) if self.dialect.simplify else code
        reusable = isinstance(like, BraceOutline) and like.scanner is self
        scan = _Scan(self, simplified, like.known if reusable and isinstance(like, BraceOutline) else {})
        scan.run(0, len(code), [Scope()])
        return BraceOutline(code, scan.functions, self, simplified, scan.known)


class _Scan:
    def __init__(self, scanner: BraceScanner, code: bytes, earlier: dict[bytes, _Known]) -> None:
        self.scanner = scanner
        self.code = code
        self.earlier = earlier
        self.known: dict[bytes, _Known] = {}
        self.functions: list[Function] = []
        self.deadline = time.process_time() + limits.PARSE_SECONDS
        self.steps = 0
        self.broken = 0
        # False once the current stretch was read by looking beyond its own end.
        self.self_contained = True

    def run(self, position: int, limit: int, scopes: list[Scope]) -> None:
        code, earlier, functions = self.code, self.earlier, self.functions
        while position < limit:
            key = code[position : position + _KEY_BYTES]
            known = earlier.get(key)
            if known and position and known.scope == scopes[-1] and code.startswith(known.text, position, limit):
                functions.append(_moved(known.function, position - known.offset))
                self.known[key] = known
                position = functions[-1].end
                continue
            found, self.self_contained = len(functions), True
            end = self._step(position, limit, scopes)
            if len(functions) > found and self.self_contained and position and end + LOOKAHEAD <= limit:
                self.known[key] = _Known(code[position : end + LOOKAHEAD], scopes[-1], position, functions[-1])
            position = end

    def _step(self, position: int, limit: int, scopes: list[Scope]) -> int:
        """Read up to the next brace, act on it, and give the position to go on from."""
        code = self.code
        statements: list[re.Match[bytes]] = []
        while True:
            match = self.scanner.declaration.match(code, position, limit)
            assert match
            position = match.end()
            if position == limit:
                return limit
            start = match.end(1)
            if code[position] == _HASH and position == start:
                return self._never_compiled(position, limit, scopes)
            if code[position] not in b";{}":
                position = self._header_end(position, limit)
                if position >= limit or code[position] == _HASH:
                    return position
            if code[position] == CLOSE:
                if len(scopes) > 1 and not self._repeated_in_next_arm(position, b"}"):
                    scopes.pop()
                return position + 1
            if code[position] != _SEMICOLON:
                return self._open(match.start(), start, position, limit, scopes, statements)
            statements.append(match)
            position += 1

    def _open(
        self,
        gap: int,
        start: int,
        brace: int,
        limit: int,
        scopes: list[Scope],
        statements: list[re.Match[bytes]],
    ) -> int:
        code, scope = self.code, scopes[-1]
        self._check_time()
        header = self._read_header(start, brace, scope)
        while header.opens is Opens.HEADER_PART:
            self._check_time()
            brace = self._header_end(self._close(start, brace, limit) or limit, limit)
            if brace >= limit or code[brace] != OPEN:
                return brace
            header = self._read_header(start, brace, scope)
        if statements and self.scanner.dialect.preprocessed and (start == brace or code.find(b"#", start, brace) > 0):
            gap, start, header = self._old_style(statements, scope, header) or (gap, start, header)

        if header.opens is Opens.NOTHING:
            return brace + 1
        if header.opens is Opens.SCOPE:
            if len(scopes) > limits.CODE_NESTING:
                raise UnusableError("too-deep", f"Its scopes nest deeper than the limit of {limits.CODE_NESTING}.")
            if not self._repeated_in_next_arm(brace, b"{"):
                scopes.append(header.scope)
            return brace + 1
        start += header.start
        end = self._end(header, start, brace, limit)
        if end is None:
            return brace + 1
        if header.opens is not Opens.DATA:
            comment = self._leading_comment(gap, start)
            is_test = header.is_test or scope.is_test
            name = scope.prefix + header.qualified_name
            self.functions.append(Function(header.name, name, start, brace, end, comment, is_test))
        return end

    def _header_end(self, position: int, limit: int) -> int:
        """Go on through a header that holds directives or unbalanced parentheses."""
        code = self.code
        while position < limit and (match := self.scanner.statement.match(code, position, limit)):
            position = match.end()
            if position == limit or code[position] in b";{}-":
                break
            if code[position] != _HASH:
                self.self_contained = False
                position += 1
                continue
            keyword, after = preprocessor.read_directive(code, position)
            if keyword == ELSE:
                self._check_time()
                self.self_contained = False
                after = preprocessor.arm_end(code, position)
                if code.find(b"{", position, after) >= 0:
                    break  # a definition of its own follows, so this was no header
            position = after
        return min(position, limit)

    def _read_header(self, start: int, end: int, scope: Scope) -> Header:
        if self.code[end] == _MINUS:
            end += len(b"->")
        return self.scanner.dialect.read_header(self._plain(start, end), scope)

    def _plain(self, start: int, end: int) -> bytes:
        """The text without comments, strings, directives and all arms but the first. Offsets stay."""
        text = self.code[start:end]
        if _NOT_PLAIN.search(text):
            text = self.scanner.literal.sub(_blank_literal, text)
        position = text.find(b"#") if self.scanner.dialect.preprocessed else -1
        if position < 0:
            return text
        plain = bytearray(text)
        while position >= 0:
            keyword, after = preprocessor.read_directive(text, position)
            if keyword == ELSE:
                after = preprocessor.arm_end(text, position)
            plain[position:after] = text[position:after].translate(_BLANK)
            position = text.find(b"#", after)
        return bytes(plain)

    def _old_style(
        self, statements: list[re.Match[bytes]], scope: Scope, header: Header
    ) -> tuple[int, int, Header] | None:
        """A K&R definition, whose parameter declarations were taken for statements."""
        for statement in reversed(statements[-_OLD_STYLE_PARAMETERS:]):
            text = self._plain(statement.end(1), statement.end())
            if heads := list(_OLD_STYLE_HEAD.finditer(text)):
                found = self.scanner.dialect.read_header(text[: heads[-1].end()] + b";", scope)
                if found.opens is Opens.FUNCTION and header.name in ("", found.name):
                    return statement.start(), statement.end(1), found
        return None

    def _end(self, header: Header, start: int, brace: int, limit: int) -> int | None:
        if header.opens is Opens.LAMBDA:
            self.self_contained = False
            return self._statement_end(start, brace, limit)
        end = self._close(start, brace, limit)
        if header.has_handlers:
            self.self_contained = False
            while end and (handler := self.scanner.handler.match(self.code, end, limit)):
                end = self._close(start, handler.end(), limit)
        return end

    def _close(self, start: int, brace: int, limit: int) -> int | None:
        end, balanced = self.scanner.bodies.count(self.code, brace, limit)
        if balanced:
            return end
        self.self_contained = False
        self.broken += end is None
        if self.broken > limits.UNCLOSED_BRACES:
            raise UnusableError("unparsable", f"More than {limits.UNCLOSED_BRACES} of its braces never close.")
        return end_by_layout(self.code, start, brace, limit) or end

    def _statement_end(self, start: int, position: int, limit: int) -> int | None:
        end: int | None = position
        while end and end < limit and self.code[end] not in b";}":
            end = self._close(start, end, limit) if self.code[end] == OPEN else end + 1
            end = end and self._header_end(end, limit)
        return end + 1 if end and end < limit and self.code[end] == _SEMICOLON else None

    def _never_compiled(self, position: int, limit: int, scopes: list[Scope]) -> int:
        """Read an `#if 0` block on its own, so that half a definition in it cannot reach the code below."""
        self._check_time()
        _, inside = preprocessor.read_directive(self.code, position)
        end = preprocessor.arm_end(self.code, position, (ELSE, ENDIF))
        if end >= limit or limit < len(self.code) or preprocessor.read_directive(self.code, end)[0] == ELSE:
            return inside
        self.run(inside, end, scopes.copy())
        self.self_contained = False
        return end

    def _repeated_in_next_arm(self, position: int, brace: bytes) -> bool:
        """Whether the next arm of an `#if` opens or closes the same scope, which must count only once."""
        other = preprocessor.else_after(self.code, position + 1) if self.scanner.dialect.preprocessed else None
        if other is None:
            return False
        self._check_time()
        arm = self.code[other : preprocessor.arm_end(self.code, other, (ELSE, ENDIF))]
        return 2 * arm.count(brace) > arm.count(b"{") + arm.count(b"}")

    def _leading_comment(self, gap: int, start: int) -> Span | None:
        code = self.code
        if code.find(b"/", gap, start) < 0:
            return None
        found = self.scanner.comment_or_directive.finditer(code, gap, start)
        comments = [match.span() for match in found if code[match.start()] != _HASH]
        return leading_comment(code, reversed(comments), start)

    def _check_time(self) -> None:
        self.steps += 1
        if not self.steps % 64 and time.process_time() > self.deadline:
            raise UnusableError("parse-time", f"Parsing it took over the limit of {limits.PARSE_SECONDS} s.")


def _blank_literal(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_BLANK) if text.startswith(b"/") else b'""'[: len(text)].ljust(len(text))


def _moved(function: Function, by: int) -> Function:
    if not by:
        return function
    comment = function.leading_comment
    return Function(
        function.name,
        function.qualified_name,
        function.start + by,
        function.body_start + by,
        function.end + by,
        comment and (comment[0] + by, comment[1] + by),
        function.marked_as_test,
    )
