"""Settles where each function starts and ends, and which comment leads it."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from tree_sitter import Node

from fixmine.syntax.grammar.naming import stands_alone
from fixmine.syntax.grammar.places import Extent, Found
from fixmine.syntax.grammar.reuse import Records
from fixmine.syntax.grammar.settings import Grammar, Kinds
from fixmine.syntax.outline import Function, Span, leading_comment

_START = attrgetter("start_byte")


def settle(found: list[Found], code: bytes, grammar: Grammar, records: Records | None = None) -> list[Function]:
    """Adds to `records` those that the next version of the file may reuse."""
    functions = []
    floor = 0
    for index, each in enumerate(found):
        ceiling = found[index + 1].extents[0].start if index + 1 < len(found) else len(code)
        for extent in reversed(each.extents):
            if floor <= extent.start and extent.end <= ceiling:
                function = each.record or _record(each, extent, code, grammar)
                functions.append(function)
                floor = function.end
                if records and (each.record or stands_alone(extent.place, grammar)):
                    records.add(extent, found[index - 1] if index else None, function)
                break
    return functions


def _record(found: Found, extent: Extent, code: bytes, grammar: Grammar) -> Function:
    comments = grammar.lexicon.comments
    start, end = extent.start, _last_token_end(extent, code, comments)
    body_start = max(start, min(found.body_start, end))
    is_test = found.is_test or bool(grammar.test_header.search(code, start, body_start))
    comment = leading_comment(code, _comments_upwards(extent, code, comments), start)
    return Function(found.name, found.qualified_name, start, body_start, end, comment, is_test)


def _last_token_end(extent: Extent, code: bytes, comments: Kinds) -> int:
    """A statement without its `;` takes in the comments that follow it."""
    end = extent.end
    if end == extent.place.node.end_byte:
        for comment in _closing_comments([extent.place.node], 1, comments):
            end = comment.start_byte
    return _before_space(code, end)


def _comments_upwards(extent: Extent, code: bytes, comments: Kinds) -> Iterator[Span]:
    place = extent.place
    while not (count := bisect_left(place.siblings, extent.start, key=_START)) and place.parent:
        place = place.parent
    for comment in _closing_comments(place.siblings, count, comments):
        yield comment.start_byte, _before_space(code, comment.end_byte)


def _closing_comments(nodes: list[Node], count: int, comments: Kinds) -> Iterator[Node]:
    """The comments that the first `count` nodes end in, from the last one back."""
    while count:
        count -= 1
        node = nodes[count]
        if node.type in comments:
            yield node
        elif node.start_byte < node.end_byte:
            last = node
            while last.child_count and last.type not in comments:
                parent, last = last, last.child(last.child_count - 1)
            if last is node or last.type not in comments:
                return
            nodes, count = parent.children, parent.child_count


def _before_space(code: bytes, position: int) -> int:
    while position and code[position - 1] in b" \t\r\n\f":
        position -= 1
    return position
