"""What the engine needs to know about a language. A kind is the type of a tree-sitter node."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from tree_sitter import Language, Node

from fixmine.syntax.grammar.places import Found, Place

Pattern = re.Pattern[bytes]
Kinds = frozenset[str]
Header = tuple[bytes, int]
"""A definition's name, and where its body starts."""
HeaderReader = Callable[[Node, bytes], Header | None]

NEVER = re.compile(rb"(?!)")


def kinds(names: str) -> Kinds:
    return frozenset(names.split())


def text(node: Node, code: bytes) -> bytes:
    return code[node.start_byte : node.end_byte]


def name_and_body(node: Node, code: bytes) -> Header | None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    return (text(name, code), body.start_byte) if name and body else None


class Calls(Struct, frozen=True, kw_only=True):
    """Calls name the callbacks passed to them. The patterns match a whole callee, such as `it.only`."""

    kinds: Kinds = frozenset()
    members: Kinds = frozenset()
    """The `a.b` of a callee."""
    transparent: Pattern = NEVER
    """Their callbacks are no functions, and are looked through: `define`, `map`."""
    groups: Pattern = NEVER
    """Their callbacks are looked through if they hold functions: `describe`. May also match with a title."""
    is_group: Callable[[Node], bool] | None = None
    """Tells the same from the callback itself."""
    tests: Pattern = NEVER


class Lexicon(Struct, frozen=True, kw_only=True):
    """How a function splits into tokens."""

    comments: Kinds = kinds("comment")
    texts: Kinds
    """White space counts inside these."""
    plain_string: Pattern = NEVER
    """A string that means the same in either quotes."""
    respellings: Mapping[str, Callable[[bytes], bytes]] = {}
    """The one spelling of a token that has several."""
    statements: Kinds = frozenset()
    """A line break may end these in place of a `;`."""
    statement_lists: Kinds = frozenset()
    """The same goes for the children of these."""
    bare_arguments: Kinds = frozenset()
    """Lists whose parentheses may be left out."""
    tuples: Kinds = frozenset()
    """In these, `(a,)` is not `(a)`."""


class Grammar(Struct, frozen=True, kw_only=True, dict=True):
    dialects: Callable[[bytes], Iterable[tuple[Language, bytes]]]
    """The ways to parse a file, likeliest first: a parser's language, and a text of the file's length."""
    variants: Callable[[bytes], Sequence[bytes]] = lambda _: ()
    """Texts of the file's length that between them hold all of it, for a file that does not parse whole."""
    block_lines: tuple[Pattern, Pattern] = (re.compile(rb"\{(?=\s*(?://.*)?$)"), re.compile(rb"\}"))
    """What ends the header of an indented block, and what the block's last line starts with."""
    hint: Pattern
    """Every function holds a match, so code without one is not walked."""

    definitions: Mapping[str, HeaderReader]
    """Functions that carry their name."""
    owner: Callable[[Node, bytes], bytes] | None = None
    """The type that a definition outside any class belongs to."""
    closures: Kinds
    """Functions that take their name from a binding or a call."""
    scopes: Mapping[str, HeaderReader] = {}
    """Classes and the like."""
    collections: Kinds = frozenset()
    """Scopes that are named as closures are, such as object literals."""
    types: Kinds = frozenset()
    """What can look like code but never holds a function."""
    readers: Mapping[str, Callable[[Place, bytes], Iterable[Found]]] = {}
    """For what the parser leaves as bare tokens."""

    bindings: Mapping[str, str] = {}
    """What gives a value a name, with the field that holds the name. Without the field, it comes first."""
    weak_targets: frozenset[bytes] = frozenset()
    """Any other name is better than these."""
    carriers: Kinds = frozenset()
    """What may stand between a closure and its binding or call."""
    statements: Kinds = frozenset()
    """What belongs to a function when it is wrapped around it: `export`, `const`, the closing `;`."""
    prefixes: Kinds = frozenset()
    """Siblings before a function that belong to it."""
    suffixes: Kinds = frozenset()
    calls: Calls = Calls()
    separator: str = "."

    test_header: Pattern = NEVER
    """Found in the header of a test function, or of a scope that holds only test code."""
    test_file: Pattern = NEVER
    """Matches at the start of a file that is all test code."""
    lexicon: Lexicon

    @cached_property
    def envelopes(self) -> Kinds:
        """All that is looked at on the way up from a function to its name."""
        return self.statements.union(self.carriers, self.bindings, self.calls.kinds, self.calls.members)
