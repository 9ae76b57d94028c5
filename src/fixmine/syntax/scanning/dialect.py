"""What the brace scanner needs to know about a language."""

from collections.abc import Callable
from enum import Enum, auto

from msgspec import Struct

from fixmine.syntax.scanning.patterns import repeat

BLOCK_COMMENT = rb"/\*" + repeat(rb"[^*]++", rb"\*(?!/)") + rb"(?:\*/)?"
STRING = rb'"' + repeat(rb'[^"\\\n]++', rb"\\\r?.") + rb'"?'
# Short on purpose: a digit separator or an apostrophe in `#if 0` prose must not open a literal.
CHARACTER = rb"'(?:\\.[^'\n]{0,8}|[^'\\\n]|[^'\\\n,;(){}]{2,8})'"
LOOKAHEAD = 12  # the most bytes that a failed CHARACTER reads


class Opens(Enum):
    """What a `{`, or the arrow of a lambda, opens."""

    NOTHING = auto()
    FUNCTION = auto()
    LAMBDA = auto()  # bound to a name; it runs to the end of its statement
    SCOPE = auto()
    DATA = auto()
    HEADER_PART = auto()  # `size_{n}` in a constructor's initialisers: the header goes on after it


class Scope(Struct, frozen=True, gc=False):
    """`prefix` is the qualified name with its separator; `kind` is for the dialect's own use."""

    prefix: str = ""
    name: str = ""
    kind: str = ""
    is_test: bool = False


class Header(Struct, frozen=True, gc=False):
    """The meaning of the text before a `{`. The definition begins `start` bytes into that text."""

    opens: Opens
    name: str = ""
    qualified_name: str = ""
    start: int = 0
    is_test: bool = False
    scope: Scope = Scope()
    has_handlers: bool = False


DATA = Header(Opens.DATA)


class Dialect(Struct, frozen=True):
    """The first three are patterns. `read_header` gets text whose comments and strings are blanked.

    `statement` matches up to a `;`, a brace, or anything else that the scanner must look at.
    """

    comment: bytes
    string: bytes
    statement: bytes
    read_header: Callable[[bytes, Scope], Header]
    preprocessed: bool = False
    simplify: Callable[[bytes], bytes] | None = None
