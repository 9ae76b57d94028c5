"""Hiding what is nested in a header, so that plain patterns can read the rest."""

import re

_BRACKET = re.compile(rb"[(\[{<>}\])]")
_OPENER = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{"), ord(">"): ord("<")}
_OPERATOR = re.compile(rb"\boperator\s*[-<=>*]+")


def flatten(header: bytes) -> bytes:
    """Blank the inside of every closed pair of brackets. Offsets stay; unclosed brackets hide nothing."""
    searched = header.replace(b"->", b"--")
    if b"operator" in header:
        searched = _OPERATOR.sub(lambda match: b" " * len(match[0]), searched)
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for match in _BRACKET.finditer(searched):
        position = match.start()
        opener = _OPENER.get(header[position])
        if opener is None:
            opened.append(position)
            continue
        while opened and opener != 60 and header[opened[-1]] == 60:  # that `<` was a comparison
            opened.pop()
        if opened and header[opened[-1]] == opener:
            start = opened.pop() + 1
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, position))
    flat = bytearray(header)
    for start, end in pairs:
        flat[start:end] = b" " * (end - start)
    return bytes(flat)
