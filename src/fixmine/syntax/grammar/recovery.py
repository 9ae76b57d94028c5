"""Finds the functions of a file with syntax errors.

Left to itself the parser may give up a whole class for one bad statement. So the blocks that hold errors
are blanked, and opened again from the outside in until only the bodies of functions are blank.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from fixmine.syntax.grammar.parsing import Parse, TimedParser, damaged_nodes
from fixmine.syntax.grammar.places import Found
from fixmine.syntax.grammar.settings import Grammar
from fixmine.syntax.grammar.walk import find_functions
from fixmine.syntax.outline import Span

_MOST_ROUNDS = 12
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_LINE = re.compile(rb"(?m)^([ \t]*+)(?![#*]|/[/*]|rescue\b|ensure\b|else\s*$)(\S.*)")


def blank(text: bytes, spans: Iterable[Span]) -> bytes:
    blanked = bytearray(text)
    for start, end in spans:
        blanked[start:end] = text[start:end].translate(_BLANKS)
    return bytes(blanked)


def recover_functions(parse: Parse, code: bytes, grammar: Grammar, parser: TimedParser) -> list[Found]:
    closed = sorted(_braced_blocks(parse) or _indented_blocks(parse.text, grammar))
    for _ in range(_MOST_ROUNDS):
        outermost = _outermost(closed)
        skeleton = parser.parse(parse.language, blank(parse.text, outermost))
        found = find_functions(skeleton.tree.root_node, code, grammar)
        functions = [each.extents[0] for each in found if not each.is_group]
        starts = [function.start for function in functions]
        opened = {
            block
            for block in outermost
            if not (index := bisect_right(starts, block[0])) or functions[index - 1].end < block[1]
        }
        if not opened:
            return found
        closed = [block for block in closed if block not in opened]
    return find_functions(parse.tree.root_node, code, grammar)


def _outermost(blocks: list[Span]) -> list[Span]:
    outermost: list[Span] = []
    for block in blocks:
        if not outermost or block[0] >= outermost[-1][1]:
            outermost.append(block)
    return outermost


def _braced_blocks(parse: Parse) -> list[Span]:
    """The insides of the braces around errors; none if those braces do not balance."""
    blocks, starts = [], []
    for node in damaged_nodes(parse.tree):
        if node.is_missing:
            continue
        if node.type in ("{", "${", "#{"):
            starts.append(node.end_byte)
        elif node.type == "}":
            if not starts:
                return []
            blocks.append((starts.pop(), node.start_byte))
    return [] if starts else blocks


def _indented_blocks(text: bytes, grammar: Grammar) -> list[Span]:
    """The insides of the blocks whose last line is indented as their first is."""
    header_end, closer = grammar.block_lines
    blocks = []
    openings: list[int] = []
    last_at_indent: dict[bytes, int] = {}
    for line in _LINE.finditer(text):
        indent, (start, end) = line[1], line.span(2)
        if closer.match(text, start) and indent in last_at_indent:
            index = bisect_left(openings, last_at_indent[indent])
            if index < len(openings):
                blocks.append((openings[index], start))
        last_at_indent[indent] = start
        if opening := header_end.search(text, start, end):
            openings.append(opening.end())
    return blocks
