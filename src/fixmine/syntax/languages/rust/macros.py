"""Finds the functions in a macro's braces, which the parser leaves as trees of bare tokens."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from fixmine.syntax.grammar.places import Extent, Found, Place, Scope, as_name
from fixmine.syntax.grammar.settings import kinds, text
from fixmine.syntax.languages.rust import headers

COMMENTS = kinds("line_comment block_comment")
_NAMES = kinds("identifier metavariable default union gen")
_TREES = kinds("token_tree token_repetition macro_rule")


def functions(place: Place, code: bytes) -> Iterator[Found]:
    """An item is a run of tokens up to a `;` or a pair of braces. Recursion is bounded by `Scope.enter`."""
    attributes = place.index
    while attributes and place.siblings[attributes - 1].type == "attribute_item":
        attributes -= 1
    header = code[place.siblings[attributes].start_byte : place.node.start_byte]
    name = place.node.child_by_field_name("name")
    scope = place.scope.enter(f"{as_name(text(name, code))}!" if name else "", _is_test(header))
    return _items(place.node, place, scope, code)


def _items(tree: Node, parent: Place, scope: Scope, code: bytes) -> Iterator[Found]:
    children = tree.children
    place = Place(tree, tree.type, scope, parent, [tree], 0)
    item: list[Node] = []
    for child in children:
        kind = child.type
        if kind in (";", "{", "(", "$") and (kind == ";" or not item):
            item = []
        elif kind not in _TREES:
            if kind not in COMMENTS:
                item.append(child)
        elif code[child.start_byte] == ord("{"):
            yield from _braced_item([*item, child], place, code)
            item = []
        elif kind == "token_tree" and not (item and item[-1].type == "!"):
            item.append(child)
        elif found := list(_items(child, place, scope.enter(""), code)):
            yield from found
            item = []
        else:
            item.append(child)


def _braced_item(item: list[Node], place: Place, code: bytes) -> Iterator[Found]:
    start, body = item[0].start_byte, item[-1]
    name = b""
    for keyword, following in pairwise(item):
        if keyword.type == "fn" and following.type in _NAMES:
            function = as_name(text(following, code))
            extents = [Extent(start, body.end_byte, place)]
            yield Found(
                function, place.scope.qualify(function), body.start_byte, place.scope.is_test, extents
            )
            return
        if keyword.type == "impl":
            name = headers.impl_name(code[keyword.start_byte : body.start_byte])
            break
        if keyword.type in ("mod", "trait"):
            name = text(following, code)
    scope = place.scope.enter(as_name(name), _is_test(code[start : body.start_byte]))
    yield from _items(body, place, scope, code)


def _is_test(header: bytes) -> bool:
    return headers.TEST_ATTRIBUTE.search(header) is not None
