"""Where a brace closes, also when the arms of an `#if` do not balance."""

import re

from fixmine.syntax.outline import indent_start
from fixmine.syntax.scanning import preprocessor
from fixmine.syntax.scanning.budget import Budget
from fixmine.syntax.scanning.patterns import CLOSE, HASH, OPEN
from fixmine.syntax.scanning.preprocessor import ELSE, ENDIF, IF

_INDENT = re.compile(rb"[ \t]*+")
_NEXT_CODE_LINE = re.compile(rb"\n([ \t]*+)[^\s#]")
_CLOSING_LINE = re.compile(rb"\n([ \t]*+)\}(?=[ \t;]*+(?:\r?\n|/[*/]|\Z))")
_ENDIF_NEXT = re.compile(rb"\s*+\#[ \t]*+endif")


def end_by_counting(to_brace: re.Pattern[bytes], code: bytes, brace: int, limit: int) -> tuple[int | None, bool]:
    """The position after the matching brace, if there is one, and whether every arm was balanced.

    Each arm starts at the depth of its `#if`, and the first arm that can be compiled sets the depth
    after the `#endif`.
    """
    depth, position, balanced = 1, brace + 1, True
    conditionals: list[_Conditional] = []
    assumed: dict[bytes, bool] = {}
    end = None
    skip = to_brace.match
    while position < limit and (match := skip(code, position, limit)):
        position = match.end()
        character = code[position - 1]
        if character == OPEN:
            depth += 1
        elif character == CLOSE:
            depth -= 1
            if depth:
                continue
            if not conditionals:
                return position, balanced
            end = position
            if conditionals[-1].compiled and preprocessor.else_after(code, position) is None:
                return end, False
        elif character == HASH and position < limit:
            start = position - 1
            keyword, position = preprocessor.read_directive(code, start)
            if keyword == IF:
                conditionals.append(_Conditional(depth, preprocessor.holds(code, start, assumed)))
            elif keyword and conditionals:
                balanced &= depth == conditionals[-1].depth_before
                depth = conditionals[-1].end_arm(depth)
                if keyword == ENDIF and (depth := conditionals.pop().depth_after) <= 0:
                    return end, False
            elif keyword == ELSE:  # another header for this same body
                position = preprocessor.arm_end(code, start)
    return None, False


class _Conditional:
    def __init__(self, depth: int, compiled: bool) -> None:
        self.depth_before = self.depth_after = depth
        self.compiled = compiled
        self._settled = False

    def end_arm(self, depth: int) -> int:
        if self.compiled and not self._settled:
            self.depth_after, self._settled = depth, True
        self.compiled = True
        return self.depth_before


def end_by_layout(code: bytes, start: int, brace: int, limit: int, budget: Budget) -> int | None:
    """The first closing brace that is alone on its line and aligned with the header, if the body is indented."""
    indent = start - indent_start(code, start)
    if before_brace := _INDENT.fullmatch(code, code.rfind(b"\n", start, brace) + 1 or start, brace):
        indent = len(before_brace[0])
    first = _NEXT_CODE_LINE.search(code, brace, limit)
    budget.reread((first.end() if first else limit) - brace)
    if not first or len(first[1]) <= indent:
        return None
    for closing in _CLOSING_LINE.finditer(code, brace, limit):
        if len(closing[1]) <= indent and not _closes_again(code, closing.end(), budget):
            budget.reread(closing.end() - brace)
            return closing.end() if len(closing[1]) == indent else None
    budget.reread(limit - brace)
    return None


def likelier_end(code: bytes, counted: int | None, aligned: int | None) -> int | None:
    """Layout wins, except for a brace at the margin that only closes what an earlier `#if` opened."""
    if counted and aligned and _ENDIF_NEXT.match(code, aligned) and code.find(b"{", aligned, counted) < 0:
        return max(counted, aligned)
    return aligned or counted


def _closes_again(code: bytes, position: int, budget: Budget) -> bool:
    """Whether the other arms of the current `#if` close one brace more than they open."""
    other = preprocessor.else_after(code, position)
    if other is None:
        return False
    end = preprocessor.arm_end(code, other)
    budget.reread(end - other)
    return preprocessor.surplus(code, other, end) < 0
