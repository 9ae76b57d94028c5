"""Scanning a file in steps, and skipping each step that was already taken in another version of it.

A step depends only on the scopes that it starts in and on the bytes that it looks at. Where both are the
same, so is its result, so reuse can never change an outline.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.outline import Function

_KEY_BYTES = 160
_Scope = TypeVar("_Scope")


class Step(Struct, frozen=True, gc=False):
    """`looked_until` is the end of the bytes that decided it, or None if that is not known."""

    end: int
    scopes: Any
    functions: Sequence[Function] = ()
    looked_until: int | None = None


class _Taken(Struct, frozen=True, gc=False):
    text: bytes
    start: int
    scopes: Any
    step: Step


Memory = dict[bytes, _Taken]


def nested(scopes: tuple[_Scope, ...], inner: _Scope) -> tuple[_Scope, ...]:
    if len(scopes) > limits.CODE_NESTING:
        raise UnusableError("too-deep", f"Its scopes nest deeper than the limit of {limits.CODE_NESTING}.")
    return (*scopes, inner)


def scan(
    code: bytes, scopes: object, take_step: Callable[[int, Any], Step], earlier: Memory
) -> tuple[list[Function], Memory]:
    functions = []
    memory: Memory = {}
    position, size = 0, len(code)
    while position < size:
        key = code[position : position + _KEY_BYTES]
        taken = earlier.get(key)
        # The start of a file has rules of its own.
        if taken and position and taken.scopes == scopes and code.startswith(taken.text, position):
            memory[key] = taken
            step, shift = taken.step, position - taken.start
        else:
            step, shift = take_step(position, scopes), 0
            if position and step.looked_until and step.looked_until <= size:
                memory[key] = _Taken(code[position : step.looked_until], position, scopes, step)
        for function in step.functions:
            functions.append(function.moved(shift) if shift else function)
        position, scopes = step.end + shift, step.scopes
    return functions, memory
