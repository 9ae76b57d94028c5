"""The scanner for C, C++ and Java: it reads the header before each brace and steps over function bodies.

It never looks at the statements of a function, so macros and syntax errors in them cannot mislead it.
"""

from collections.abc import Sequence

from msgspec import Struct

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.outline import Function, Literal, Outline
from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.bodies import CLOSE, OPEN, end_by_counting, end_by_layout
from fixmine.syntax.scanning.declarations import HASH, SEMICOLON, Declaration, Reader
from fixmine.syntax.scanning.dialect import LOOKAHEAD, Dialect, Header, Opens, Scope
from fixmine.syntax.scanning.lexicon import Lexicon
from fixmine.syntax.scanning.patterns import find_literals
from fixmine.syntax.scanning.preprocessor import ELSE, ENDIF
from fixmine.syntax.scanning.reuse import Memory, Step, nested, scan

Scopes = tuple[Scope, ...]


class BraceOutline(Struct, frozen=True):
    code: bytes
    functions: list[Function]
    lexicon: Lexicon
    simplified: bytes
    memory: Memory

    def literals(self, function: Function) -> Sequence[Literal]:
        return find_literals(self.lexicon.literal, self.simplified, function)

    def tokens(self, function: Function) -> Sequence[bytes]:
        code, simplified = (text[function.start : function.end] for text in (self.code, self.simplified))
        found = self.lexicon.token.findall(simplified.replace(b"\r\n", b"\n"))
        tokens = [token if token[0] != HASH else b" ".join(token.split()) for token in found if token]
        if code != simplified:  # what raw strings hold
            tokens += [self.code[text.start : text.end] for text in self.literals(function) if not text.is_comment]
        return tokens


class BraceScanner:
    def __init__(self, dialect: Dialect) -> None:
        self._lexicon = Lexicon(dialect)

    def parse(self, code: bytes, like: Outline | None = None) -> BraceOutline:
        simplify = self._lexicon.dialect.simplify
        simplified = simplify(code) if simplify else code
        earlier = like.memory if isinstance(like, BraceOutline) and like.lexicon is self._lexicon else {}
        functions, memory = scan(simplified, (Scope(),), _Steps(self._lexicon, simplified).take, earlier)
        return BraceOutline(code, functions, self._lexicon, simplified, memory)


class _Steps:
    """A step reads up to the next brace and acts on it."""

    def __init__(self, lexicon: Lexicon, code: bytes) -> None:
        self._lexicon = lexicon
        self._code = code
        self._limit = len(code)
        self._reader = Reader(lexicon, code)
        self._unclosed = 0

    def take(self, position: int, scopes: Scopes) -> Step:
        self._reader.looked_ahead = False
        declarations = self._reader.declarations(position, self._limit)
        last = declarations[-1]
        if last.stop == self._limit:
            return Step(last.stop, scopes)
        if self._code[last.stop] == HASH:
            return self._never_compiled(last.stop, scopes) if last.start == last.stop else Step(last.stop, scopes)
        if self._code[last.stop] == CLOSE:
            stays = len(scopes) == 1 or self._repeated_in_next_arm(last.stop, b"}")
            return self._step(last.stop + 1, scopes if stays else scopes[:-1])
        return self._open(declarations, scopes)

    def _open(self, declarations: list[Declaration], scopes: Scopes) -> Step:
        reader, scope, last = self._reader, scopes[-1], declarations[-1]
        brace = last.stop
        while (header := reader.header(last.start, brace, scope)).opens is Opens.HEADER_PART:
            brace = reader.header_end(self._close(last.start, brace) or self._limit, self._limit)
            if brace == self._limit or self._code[brace] != OPEN:
                return Step(brace, scopes)
        if len(declarations) > 1:
            last, header = reader.old_style(declarations, scope, header)
        if header.opens is Opens.SCOPE and not self._repeated_in_next_arm(brace, b"{"):
            return self._step(brace + 1, nested(scopes, header.scope))
        start = last.start + header.start
        end = None if header.opens in (Opens.SCOPE, Opens.NOTHING) else self._end(header, start, brace)
        if end is None or header.opens is Opens.DATA:
            return self._step(end or brace + 1, scopes)
        name, comment = scope.prefix + header.qualified_name, reader.leading_comment(last.gap, start)
        return self._step(
            end, scopes, Function(header.name, name, start, brace, end, comment, header.is_test or scope.is_test)
        )

    def _step(self, end: int, scopes: Scopes, *functions: Function) -> Step:
        return Step(end, scopes, functions, None if self._reader.looked_ahead else end + LOOKAHEAD)

    def _end(self, header: Header, start: int, brace: int) -> int | None:
        if header.opens is Opens.LAMBDA:
            return self._statement_end(start, brace)
        end = self._close(start, brace)
        self._reader.looked_ahead |= header.has_handlers
        while header.has_handlers and end and (handler := self._lexicon.handler.match(self._code, end, self._limit)):
            end = self._close(start, handler.end())
        return end

    def _close(self, start: int, brace: int) -> int | None:
        end, balanced = end_by_counting(self._lexicon.to_brace, self._code, brace, self._limit)
        if balanced:
            return end
        self._reader.looked_ahead = True
        self._unclosed += end is None
        if self._unclosed > limits.UNCLOSED_BRACES:
            raise UnusableError("unparsable", f"More than {limits.UNCLOSED_BRACES} of its braces never close.")
        return end_by_layout(self._code, start, brace, self._limit) or end

    def _statement_end(self, start: int, position: int) -> int | None:
        self._reader.looked_ahead = True
        while position < self._limit and self._code[position] not in b";}#":
            after = self._close(start, position) if self._code[position] == OPEN else position + 1
            position = self._reader.header_end(after or self._limit, self._limit)
        return position + 1 if position < self._limit and self._code[position] == SEMICOLON else None

    def _never_compiled(self, directive: int, scopes: Scopes) -> Step:
        """Read an `#if 0` block on its own, so that half a definition in it cannot reach the code below."""
        self._reader.check_time()
        code = self._code
        _, position = preprocessor.read_directive(code, directive)
        end = preprocessor.arm_end(code, directive, (ELSE, ENDIF)) if self._limit == len(code) else len(code)
        if end == len(code) or preprocessor.read_directive(code, end)[0] == ELSE:
            return Step(position, scopes)
        functions: list[Function] = []
        self._limit, inner, unclosed = end, scopes, self._unclosed
        while position < end:
            step = self.take(position, inner)
            functions += step.functions
            position, inner = step.end, step.scopes
        self._limit, self._unclosed = len(code), unclosed
        return Step(end, scopes, functions)

    def _repeated_in_next_arm(self, position: int, brace: bytes) -> bool:
        """Whether the next arm of an `#if` opens or closes the same scope, which must count only once."""
        if not self._lexicon.dialect.preprocessed:
            return False
        self._reader.looked_ahead = True
        self._reader.check_time()
        other = preprocessor.else_after(self._code, position + 1)
        arm = self._code[other : preprocessor.arm_end(self._code, other, (ELSE, ENDIF))] if other else b""
        return 2 * arm.count(brace) > arm.count(b"{") + arm.count(b"}")
