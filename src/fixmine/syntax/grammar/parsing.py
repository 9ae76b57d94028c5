"""Runs tree-sitter within the time limit, and picks the dialect that fits a file."""

import time
from collections.abc import Iterable, Iterator

from msgspec import Struct
from tree_sitter import Language, Node, Parser, Tree

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.grammar.edits import edited

_CHUNK_BYTES = 4096


class Parse(Struct, frozen=True):
    language: Language
    text: bytes
    tree: Tree

    @property
    def is_clean(self) -> bool:
        return not self.tree.root_node.has_error

    def damage(self) -> int:
        errors = (node for node in damaged_nodes(self.tree) if node.is_error or node.is_missing)
        return sum(1 + node.end_byte - node.start_byte for node in errors)


class TimedParser:
    """All the parses of one file, which share its time limit."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + limits.PARSE_SECONDS

    def best(self, dialects: Iterable[tuple[Language, bytes]], like: Parse | None) -> Parse:
        """The first parse without errors, or else the least damaged."""
        damaged = []
        for language, text in dialects:
            parse = self.parse(language, text, like)
            if parse.is_clean:
                return parse
            damaged.append(parse)
        return damaged[0] if len(damaged) == 1 else min(damaged, key=Parse.damage)

    def parse(self, language: Language, text: bytes, like: Parse | None = None) -> Parse:
        if like and like.language is language and like.is_clean:
            parse = self._run(language, text, edited(like.tree, like.text, text))
            # How the parser recovers from an error depends on which nodes it could reuse.
            if parse.is_clean:
                return parse
        return self._run(language, text)

    def _run(self, language: Language, text: bytes, old_tree: Tree | None = None) -> Parse:
        deadline = self._deadline

        def read(offset: int, _: object) -> bytes:
            # The lexer alone can take quadratic time, and it reports no progress.
            return text[offset : offset + _CHUNK_BYTES] if time.monotonic() < deadline else b""

        parser = Parser(language)
        tree = parser.parse(read, old_tree) if old_tree else parser.parse(read)
        if time.monotonic() >= deadline:
            raise UnusableError("parse-time", f"Parsing took more than {limits.PARSE_SECONDS} seconds.")
        return Parse(language, text, tree)


def damaged_nodes(tree: Tree) -> Iterator[Node]:
    """The nodes that hold an error, and their children, in file order."""
    pending = [tree.root_node]
    while pending:
        node = pending.pop()
        yield node
        if node.has_error:
            pending += reversed(node.children)
