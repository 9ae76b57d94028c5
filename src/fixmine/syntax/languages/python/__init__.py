"""Python 2 and 3, read by indentation: a function's statements are stepped over, never parsed."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from fixmine.syntax.languages.python import lexemes
from fixmine.syntax.languages.python.tokens import tokenize
from fixmine.syntax.outline import (
    Function,
    Language,
    Literal,
    Outline,
    Span,
    as_name,
    indent_start,
    leading_comment,
)
from fixmine.syntax.scanning.budget import Budget
from fixmine.syntax.scanning.patterns import WORD, end_of, find_literals, pattern, repeat
from fixmine.syntax.scanning.reuse import Memory, Step, nested, scan

_IN_LINE = (rb"""[^\n"'#\\]++""", lexemes.STRING, rb"\#[^\n]*+", rb"\\\r?.?")
_EMPTY_LINES = repeat(rb"[ \t\f\r]*+(?:\#[^\n]*+)?\n")
_ANY_BLANKS = rb"[ \t]*+(?:\\\r?\n[ \t]*+)?"
_BLANKS = rb"(?=[ \t\\])" + _ANY_BLANKS
_LINE = pattern(repeat(*_IN_LINE))
# A line and the deeper ones below it. Comments and empty lines count only if deeper code follows them.
_BLOCK = pattern(rb"([ \t]*+)", repeat(*_IN_LINE, rb"\n" + _EMPTY_LINES + rb"\1[ \t]++(?=[^\s#])"))
_STATEMENT = pattern(
    rb"(?:\A\xef\xbb\xbf)?", _EMPTY_LINES, rb"(?P<indent>[ \t\f]*+)(?=[^\s#])(?:",
    rb"(?:async", _BLANKS, rb")?def", _BLANKS, rb"(?P<def>", WORD, rb")",
    rb"|class", _BLANKS, rb"(?P<class>", WORD, rb")",
    rb"|(?P<decorator>@)",
    rb"|", repeat(WORD + rb"\."), rb"(?P<lambda>", WORD, rb")[ \t]*+(?::[^=\n]*+|", repeat(rb"=[ \w.]++(?==)"), rb")",
    rb"=", _ANY_BLANKS, rb"(?:\(\s*+)?lambda\b",
    rb"|(?P<compound>if|elif|else|try|except|finally|with|for|while|match|case)\b",
    rb")?",
)  # fmt: skip
_SIGNATURE_END = re.compile(rb"\)\s*+(?:->[^:]{0,500}+)?:|:(?=[ \t]*+\r?\n)")
_COMMENT = re.compile(lexemes.COMMENT)
_TEST_DECORATOR = re.compile(rb"@(?:pytest\.(?:mark\.|fixture|parametrize)|unittest\.|(?:mock\.)?patch[.(]['\"o])")
_BEFORE_DOCSTRING = re.compile(rb"(?<=:)(?:\s|\#.*+)*+[rRuU]?")
_AFTER_DOCSTRING = re.compile(rb"[ \t]*+(?:[\r\n#]|\Z)")
_TEST_CLASS = re.compile(rb"\([^)]{0,500}TestCase\b")
_MODULE_HEADER = re.compile(rb"\#(?:!|.{0,20}coding[:=])")


class _Class(Struct, frozen=True):
    indent: int
    prefix: str
    is_test: bool


class PythonOutline(Struct, frozen=True):
    code: bytes
    functions: list[Function]
    memory: Memory

    def literals(self, function: Function) -> Sequence[Literal]:
        """A docstring counts as a comment."""
        found = find_literals(lexemes.LITERAL, self.code, function)
        first = next(
            (
                index
                for index, literal in enumerate(found)
                if literal.start >= function.body_start and not literal.is_comment
            ),
            None,
        )
        if first is None or not _BEFORE_DOCSTRING.fullmatch(self.code, function.body_start, found[first].start):
            return found
        is_alone = _AFTER_DOCSTRING.match(self.code, found[first].end, function.end) is not None
        return [*found[:first], Literal(found[first].start, found[first].end, is_alone), *found[first + 1 :]]

    def tokens(self, function: Function) -> Sequence[bytes]:
        return tokenize(self.code[indent_start(self.code, function.start) : function.end])


def _parse(code: bytes, like: Outline | None = None) -> PythonOutline:
    earlier = like.memory if isinstance(like, PythonOutline) else {}
    take_step = partial(_to_next_function, code, Budget(code))
    return PythonOutline(code, *scan(code, (_Class(-1, "", False),), take_step, earlier))


def _to_next_function(code: bytes, budget: Budget, position: int, classes: tuple[_Class, ...]) -> Step:
    first_decorator = None
    statement = _STATEMENT.match(code, position)
    while statement:
        kind, indent = statement.lastgroup, lexemes.width(statement["indent"])
        while classes[-1].indent >= indent:
            classes = classes[:-1]
        outer, first = classes[-1], first_decorator or statement
        takes_block = kind not in ("class", "decorator", "compound")
        end, following = _extent(code, statement, indent if takes_block else None, budget)
        budget.tick()
        if kind in ("def", "lambda"):
            next_line_end = code.find(b"\n", following.end()) + 1 if following else None
            return Step(end, classes, (_function(code, first, statement, end, outer),), next_line_end)
        if kind == "class":
            is_test = outer.is_test or _TEST_CLASS.match(code, statement.end(), end) is not None
            classes = nested(classes, _Class(indent, f"{outer.prefix}{as_name(statement[kind])}.", is_test))
        first_decorator = first if kind == "decorator" else None
        statement = following
    return Step(len(code), classes)


def _function(code: bytes, first: re.Match[bytes], statement: re.Match[bytes], end: int, outer: _Class) -> Function:
    start, keyword = first.end("indent"), statement.end("indent")
    name = as_name(statement["def"] or statement["lambda"])
    signature = (statement["def"] and _SIGNATURE_END.search(code, keyword, end)) or statement
    is_test = outer.is_test or (start < keyword and _TEST_DECORATOR.search(code, start, keyword) is not None)
    while code[end - 1] in b" \t\r\n":
        end -= 1
    return Function(name, outer.prefix + name, start, min(signature.end(), end), end, _comment(code, first), is_test)


def _extent(
    code: bytes, statement: re.Match[bytes], indent: int | None, budget: Budget
) -> tuple[int, re.Match[bytes] | None]:
    """Where a logical line ends, with the block below it if `indent` is given; and the next statement."""
    counted = statement.end("indent")
    brackets = 0
    line, takes_block = statement, indent is not None
    while True:
        end = end_of(_BLOCK if takes_block else _LINE, code, line.start("indent"), len(code))
        following = _STATEMENT.match(code, end)
        if following is None:
            return end, None
        if indent is None or lexemes.width(following["indent"]) <= indent:
            kind = following.lastgroup
            if kind in ("def", "class") or (kind == "decorator" and not code.startswith(b" ", following.end())):
                return end, following  # no bracket can be open here, so an unclosed one costs nothing
            brackets += lexemes.open_brackets(code[counted:end])
            counted = end
            if brackets <= 0:
                return end, following
        budget.tick()
        # A line that was dedented inside brackets must not set the block's depth.
        line, takes_block = following, indent is not None and lexemes.width(following["indent"]) >= indent


def _comment(code: bytes, statement: re.Match[bytes]) -> Span | None:
    gap, start = statement.start(), statement.end("indent")
    if code.find(b"#", gap, start) < 0:
        return None
    comments = [
        match.span()
        for match in _COMMENT.finditer(code, gap, start)
        # A deeper comment ends the block above.
        if match.start() - indent_start(code, match.start()) <= len(statement["indent"])
        and (gap or not _MODULE_HEADER.match(match[0]))
    ]
    return leading_comment(code, reversed(comments), start)


LANGUAGE = Language("python", _parse, line_depths=lexemes.line_depths)
