"""Names for what has none of its own, from the binding or the call around it."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from fixmine.syntax.grammar.places import NAME_BYTES, Place
from fixmine.syntax.grammar.settings import Grammar, text

# These bounds keep a long chain or list from costing quadratic time.
_LEVELS_UP = 16
_CALLEE_LINKS = 8
_BINDING_PARTS = 64

_QUOTED = re.compile(rb"""(?s)(['"`])(.*)\1""")
_QUOTED_KEY = re.compile(rb"""\[\s*['":]([^'"\]]+)['"]?\s*\]""")
_LAST_PART = re.compile(rb"(?:[\w$#\x80-\xff-]+[?!]?)?(?:\[.*\])?$")
_TITLE = re.compile(rb"""['"`/:]|[A-Z][\w.:]*$""")
_TYPE_ARGUMENTS = re.compile(rb"<.*>$")


class Name(Struct, frozen=True, gc=False):
    bare: bytes
    full: bytes


class Call(Struct, frozen=True, gc=False):
    callee: bytes
    name: Name
    runs_closure: bool
    """What is called is itself a closure, as in a module wrapper."""

    @property
    def is_route(self) -> bool:
        """Its path says more than a variable does: `const app = express().get('/x', handler)`."""
        return b"('/" in self.name.full


def surroundings(place: Place, grammar: Grammar) -> Iterator[Place]:
    """The nodes around a value that only pass it on, from the inside out."""
    for _ in range(_LEVELS_UP):
        parent = place.parent
        if parent is None or parent.kind not in grammar.envelopes:
            return
        yield parent
        place = parent


def stands_alone(place: Place, grammar: Grammar) -> bool:
    return place.parent is not None and place.parent.kind not in grammar.envelopes


def last_part(path: bytes) -> bytes:
    part = _LAST_PART.search(path.replace(b"->", b"."))
    return part[0] if part and part[0] else path


def _snippet(code: bytes, start: int, end: int) -> bytes:
    return b"".join(code[start : min(end, start + 2 * NAME_BYTES)].split())


def target_name(binding: Place, value: Node, code: bytes, grammar: Grammar) -> Name | None:
    """The name that `binding` gives to the node `value` below it."""
    node = binding.node
    if node.child_count > _BINDING_PARTS:
        return None
    targets = node.children_by_field_name(grammar.bindings[binding.kind]) or [node.named_child(0)]
    target = targets[0]
    if len(targets) > 1 and (values := node.child_by_field_name("value")):
        names = (each for each in targets if each.is_named)
        pairs = zip(names, values.named_children, strict=False)
        target = next((name for name, each in pairs if each.end_byte >= value.end_byte), target)
    if target.end_byte > value.start_byte or target.type.endswith("_pattern"):
        return None
    if quoted := _QUOTED.fullmatch(text(target, code)):
        return Name(quoted[2], quoted[2]) if quoted[2].strip() else None
    path = _snippet(code, target.start_byte, target.end_byte).lstrip(b":")
    path = _QUOTED_KEY.sub(rb".\1", path)
    if target.type == "variable_name":
        path = path.removeprefix(b"$")
    return Name(last_part(path), path) if path else None


def read_call(node: Node, code: bytes, grammar: Grammar) -> Call:
    """A call as `app.route('/x').get`: its callee with, for each call in it, the argument that titles it."""
    calls = grammar.calls
    callee = full = b""
    for _ in range(_CALLEE_LINKS):
        is_call = node.type in calls.kinds
        if not is_call and node.type not in calls.members:
            break
        first = node.child_by_field_name("constructor") or node.child(0)
        arguments = node.child_by_field_name("arguments") if is_call else None
        title = _title(arguments, code)
        if title and full.endswith(b")"):
            # In `app.get('/a', f).get('/b', g)` the second route is known without the first.
            break
        tail = arguments or node.child_by_field_name("block")
        link = _snippet(code, first.end_byte, tail.start_byte if tail else node.end_byte)
        link = _TYPE_ARGUMENTS.sub(b"", link)
        callee, full = link + callee, link + title + full
        node = first
    if node.type in calls.kinds or node.type in calls.members:
        callee, full = callee.lstrip(b".->"), full.lstrip(b".->")
    elif _is_closure(node, grammar):
        return Call(b"", Name(b"", b""), runs_closure=callee in (b"", b".call", b".apply"))
    else:
        root = _TYPE_ARGUMENTS.sub(b"", _snippet(code, node.start_byte, node.end_byte))
        if root.startswith((b"[", b"{", b"%")):
            # What a literal list holds is data, and would make an unstable name.
            root = b"[]"
        callee, full = root + callee, root + full
    return Call(callee, Name(last_part(callee), full), runs_closure=False)


def _is_closure(node: Node, grammar: Grammar) -> bool:
    for _ in range(_LEVELS_UP):
        if node.type != "parenthesized_expression":
            break
        node = next((each for each in node.named_children if not each.is_extra), node.child(0))
    return node.type in grammar.closures


def _title(arguments: Node | None, code: bytes) -> bytes:
    if arguments is None or not arguments.named_child_count:
        return b""
    first = arguments.named_child(0)
    title = code[first.start_byte : min(first.end_byte, first.start_byte + NAME_BYTES)]
    if first.is_extra or not _TITLE.match(title):
        return b""
    quoted = _QUOTED.fullmatch(title)
    return b"('%s')" % quoted[2] if quoted else b"(%s)" % title
