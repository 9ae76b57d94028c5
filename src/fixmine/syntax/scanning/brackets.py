"""Hiding what is nested in a header, so that plain patterns can read the rest."""

import re

_ANGLE = ord("<")
_OPENER = dict(zip(b")]}>", b"([{<", strict=True))
_BRACKET = re.compile(rb"[(\[{<>}\])]")
_OPERATOR = re.compile(rb"operator(?<!\woperator)\s*+(?:<=>|<<|>>|->|[<>])|->|<[<=]| >= ")


def flatten(header: bytes) -> bytes:
    """Blank the inside of every closed pair of brackets. Offsets stay; unclosed brackets hide nothing."""
    searched = _OPERATOR.sub(lambda match: b" " * len(match[0]), header) if b"<" in header or b">" in header else header
    if searched.count(b"<") > searched.count(b">"):
        searched = searched.replace(b" < ", b"   ")
    flat = bytearray(header)
    for start, end in _outermost_pairs(searched):
        flat[start:end] = b" " * (end - start)
    return bytes(flat)


def _outermost_pairs(text: bytes) -> list[tuple[int, int]]:
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for match in _BRACKET.finditer(text):
        position = match.start()
        opener = _OPENER.get(text[position])
        if opener is None:
            opened.append(position)
            continue
        while opened and opener != _ANGLE and text[opened[-1]] == _ANGLE:  # that `<` was a comparison
            opened.pop()
        if opened and text[opened[-1]] == opener:
            start = opened.pop() + 1
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, position))
    return pairs
