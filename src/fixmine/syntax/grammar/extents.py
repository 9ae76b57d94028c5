"""Settles where each function starts and ends, and which comment leads it."""

from collections.abc import Iterator

from tree_sitter import Node

from fixmine.syntax.grammar.places import Extent, Found
from fixmine.syntax.grammar.settings import Grammar, Kinds
from fixmine.syntax.outline import Function, Span, leading_comment


def settle(found: list[Found], code: bytes, grammar: Grammar) -> list[Function]:
    comments = grammar.lexicon.comments
    functions = []
    floor = 0
    for index, each in enumerate(found, 1):
        ceiling = found[index].extents[0].start if index < len(found) else len(code)
        fitting = (
            extent for extent in reversed(each.extents) if floor <= extent.start <= extent.end <= ceiling
        )
        if (extent := next(fitting, None)) is None:
            continue
        start, end = extent.start, _last_token_end(extent, code, comments)
        body_start = max(start, min(each.body_start, end))
        is_test = each.is_test or bool(grammar.test_header.search(code, start, body_start))
        comment = leading_comment(code, _comments_upwards(extent, floor, code, comments), start)
        functions.append(Function(each.name, each.qualified_name, start, body_start, end, comment, is_test))
        floor = end
    return functions


def _last_token_end(extent: Extent, code: bytes, comments: Kinds) -> int:
    """A statement without its `;` takes in the comment that follows it."""
    end = _before_space(code, extent.end)
    while comment := _comment_ending_at(extent.place.node, end, comments):
        end = _before_space(code, comment.start_byte)
    return end


def _comments_upwards(extent: Extent, floor: int, code: bytes, comments: Kinds) -> Iterator[Span]:
    holder, position = extent.place, extent.start
    while holder.parent and holder.node.start_byte >= position:
        holder = holder.parent
    while (end := _before_space(code, position)) > floor and (
        comment := _comment_ending_at(holder.node, end, comments)
    ):
        position = comment.start_byte
        yield position, end


def _comment_ending_at(holder: Node, end: int, comments: Kinds) -> Node | None:
    node = holder.descendant_for_byte_range(end - 1, end) if end else None
    # A grammar may split a comment into parts, such as the marker and the text of `/// doc`.
    while (
        node and node.type not in comments and ("comment" in node.type or node.type in ("/", "//", "*/", "!"))
    ):
        node = node.parent
    return node if node and node.type in comments else None


def _before_space(code: bytes, position: int) -> int:
    while position and code[position - 1] in b" \t\r\n\f":
        position -= 1
    return position
