"""The scanner for C, C++ and Java: it reads the header before each brace and steps over function bodies.

It never looks at the statements of a function, so macros and syntax errors in them cannot mislead it.
"""

import re
from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from fixmine.syntax.outline import Function, Literal, Outline
from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.bodies import end_by_counting, end_by_layout, likelier_end
from fixmine.syntax.scanning.budget import Budget
from fixmine.syntax.scanning.declarations import Declaration, Reader
from fixmine.syntax.scanning.dialect import LOOKAHEAD, Dialect, Header, Opens, Scope
from fixmine.syntax.scanning.lexicon import Lexicon
from fixmine.syntax.scanning.patterns import CLOSE, HASH, OPEN, SEMICOLON, find_literals
from fixmine.syntax.scanning.preprocessor import ELSE, ENDIF
from fixmine.syntax.scanning.reuse import Memory, Step, nested, scan

Scopes = tuple[Scope, ...]
_NEXT_INITIALISER = re.compile(rb"\s*+,\s*+\w++(?=\{)")


class BraceOutline(Struct, frozen=True):
    code: bytes
    functions: list[Function]
    lexicon: Lexicon
    simplified: bytes
    memory: Memory

    def literals(self, function: Function) -> Sequence[Literal]:
        return find_literals(self.lexicon.literal, self.simplified, function)

    def tokens(self, function: Function) -> Sequence[bytes]:
        code = self.code[function.start : function.end]
        if self.simplified.startswith(code, function.start):
            return self.lexicon.tokens(code)
        # Only the simplified text shows where raw strings end, and only the code what they hold.
        tokens = self.lexicon.tokens(self.simplified[function.start : function.end])
        texts = [self.code[text.start : text.end] for text in self.literals(function) if not text.is_comment]
        places = [b'"' if token.startswith(b'"') else token for token in tokens]
        return places + [text.replace(b"\r\n", b"\n") for text in texts]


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
        self._budget = Budget(code)
        self._reader = Reader(lexicon, code, self._budget)

    def take(self, position: int, scopes: Scopes) -> Step:
        self._reader.looked_ahead = False
        declarations = self._reader.declarations(position, self._limit)
        last = declarations[-1]
        if last.stop == self._limit:
            return Step(last.stop, scopes)
        if self._code[last.stop] == HASH:
            return self._never_compiled(last.stop, scopes) if last.start == last.stop else Step(last.stop, scopes)
        if self._code[last.stop] == CLOSE:
            stays = len(scopes) == 1 or self._next_arm_surplus(last.stop) < 0
            return self._step(last.stop + 1, scopes if stays else scopes[:-1])
        return self._open(declarations, scopes)

    def _open(self, declarations: deque[Declaration], scopes: Scopes) -> Step:
        reader, scope, last = self._reader, scopes[-1], declarations[-1]
        brace = last.stop
        while (header := reader.header(last.start, brace, scope)).opens is Opens.HEADER_PART:
            reader.reread(brace - last.start)
            brace = reader.header_end(self._after_header_part(last.start, brace), self._limit)
            if brace == self._limit or self._code[brace] != OPEN:
                return Step(brace, scopes)
        if len(declarations) > 1:
            last, header = reader.old_style(declarations, scope, header)
        start = last.start + header.start
        if header.opens is Opens.FUNCTION:
            end = self._function_end(header, start, brace)
        elif header.opens is Opens.LAMBDA:
            end = self._lambda_end(start, brace)
        elif header.opens is Opens.DATA:
            return self._step(self._close(start, brace) or brace + 1, scopes)
        else:
            enters = header.opens is Opens.SCOPE and self._next_arm_surplus(brace) <= 0
            return self._step(brace + 1, nested(scopes, header.scope) if enters else scopes)
        if end is None:
            return self._step(brace + 1, scopes)
        qualified_name, is_test = scope.prefix + header.qualified_name, header.is_test or scope.is_test
        comment = reader.leading_comment(last.gap, start)
        return self._step(end, scopes, Function(header.name, qualified_name, start, brace, end, comment, is_test))

    def _step(self, end: int, scopes: Scopes, *functions: Function) -> Step:
        return Step(end, scopes, functions, None if self._reader.looked_ahead else end + LOOKAHEAD)

    def _after_header_part(self, start: int, brace: int) -> int:
        """Plain initialisers that follow it go too, so that a long list does not have its header read for each."""
        end = self._close(start, brace)
        while end and (initialiser := _NEXT_INITIALISER.match(self._code, end, self._limit)):
            end = self._close(start, initialiser.end())
        return end or self._limit

    def _function_end(self, header: Header, start: int, brace: int) -> int | None:
        end = self._close(start, brace)
        self._reader.looked_ahead |= header.has_handlers
        while header.has_handlers and end and (handler := self._lexicon.handler.match(self._code, end, self._limit)):
            end = self._close(start, handler.end())
        return end

    def _lambda_end(self, start: int, first: int) -> int | None:
        """After the statement's `;`. None for a lambda that is called at once, since the name is its result's."""
        code, limit, position = self._code, self._limit, first
        while position < limit and code[position] not in b";}#":
            after = (self._close(start, position) or limit) if code[position] == OPEN else position + 1
            if position == first and code.startswith(b"(", after):
                position = after
                break
            position = self._reader.header_end(after, limit)
        self._reader.reread(position - first)
        return position + 1 if position < limit and code[position] == SEMICOLON else None

    def _close(self, start: int, brace: int) -> int | None:
        code, limit = self._code, self._limit
        counted, balanced = end_by_counting(self._lexicon.to_brace, code, brace, limit)
        if balanced:
            return counted
        self._reader.reread((counted or limit) - brace)
        return likelier_end(code, counted, end_by_layout(code, start, brace, limit, self._budget))

    def _never_compiled(self, directive: int, scopes: Scopes) -> Step:
        """Read an `#if 0` block on its own, so that half a definition in it cannot reach the code below."""
        code = self._code
        _, position = preprocessor.read_directive(code, directive)
        end = self._reader.arm_end(directive, ELSE, ENDIF) if self._limit == len(code) else len(code)
        if end == len(code) or preprocessor.read_directive(code, end)[0] == ELSE:
            return Step(position, scopes)
        functions: list[Function] = []
        self._limit, inner = end, scopes
        while position < end:
            step = self.take(position, inner)
            functions += step.functions
            position, inner = step.end, step.scopes
        self._limit = len(code)
        return Step(end, scopes, functions)

    def _next_arm_surplus(self, brace: int) -> int:
        """The next arm of an `#if` may open or close the same scope, which must count only once."""
        if not self._lexicon.dialect.preprocessed:
            return 0
        self._reader.looked_ahead = True
        other = preprocessor.else_after(self._code, brace + 1)
        return preprocessor.surplus(self._code, other, self._reader.arm_end(other, ELSE, ENDIF)) if other else 0
