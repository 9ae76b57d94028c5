"""Shows the parser every arm of an `#if`. By itself it reads only the first."""

import re

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.grammar.recovery import blank
from fixmine.syntax.outline import Span, starts_line

_MOST_VARIANTS = 8
# A line that closes a string or a comment only looks like a directive.
_DIRECTIVE = re.compile(rb'#[ \t]*(if|elif|else|endif)\b(?:[^"*\n/]|/(?!/))*+(?=//|\n|\Z)')

Choices = dict[int, int]
"""For each `#if`, known by its position, the number of an arm."""


def _directives(code: bytes) -> list[re.Match[bytes]]:
    return [match for match in _DIRECTIVE.finditer(code) if starts_line(code, match.start())]


def all_arms(code: bytes) -> bytes:
    return blank(code, (directive.span() for directive in _directives(code)))


def variants(code: bytes) -> list[bytes]:
    """Texts with one arm of each `#if`, for arms that make no sense one after the other."""
    stretches = _stretches(code)
    unseen = [choices for _, choices in stretches]
    whole = all_arms(code)
    texts: list[bytes] = []
    while unseen and len(texts) < _MOST_VARIANTS:
        chosen: Choices = {}
        for choices in unseen:
            if all(chosen.get(conditional, arm) == arm for conditional, arm in choices.items()):
                chosen |= choices
        texts.append(blank(whole, (span for span, choices in stretches if not _is_taken(choices, chosen))))
        unseen = [choices for choices in unseen if not _is_taken(choices, chosen)]
    return texts if len(texts) > 1 else []


def _is_taken(choices: Choices, chosen: Choices) -> bool:
    return all(chosen.get(conditional, 0) == arm for conditional, arm in choices.items())


def _stretches(code: bytes) -> list[tuple[Span, Choices]]:
    """The code between directives, each stretch with the arms that it lies in."""
    stretches = []
    choices: Choices = {}
    position = 0
    for directive in _directives(code):
        stretches.append(((position, directive.start()), choices.copy()))
        position = directive.end()
        if directive[1] == b"if":
            choices[position] = 0
            if len(choices) > limits.CODE_NESTING:
                raise UnusableError("too-deep", f"#if is nested more than {limits.CODE_NESTING} deep.")
        elif choices:
            conditional, arm = choices.popitem()
            if directive[1] != b"endif":
                choices[conditional] = arm + 1
    return stretches
