"""The inside of one function: its literals, and its tokens without layout."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from fixmine.syntax.grammar.settings import Lexicon
from fixmine.syntax.outline import Function, Literal

_CLOSERS = (b")", b"]", b"}")


def _steps(tree: Tree, function: Function, lexicon: Lexicon) -> Iterator[tuple[Node, str, bool]]:
    """Each node in the function with its parent's kind, on the way in (True) and out. A literal is a leaf."""
    start, end = function.start, function.end
    root = tree.root_node.descendant_for_byte_range(start, end) or tree.root_node
    pending = [(root, "", True)]
    while pending:
        yield (step := pending.pop())
        node, parent, entering = step
        if entering:
            pending.append((node, parent, False))
            if node.child_count and not _is_literal(node, lexicon):
                children = _children_within(node, start, end)
                pending += [(child, node.type, True) for child in reversed(children)]


def _children_within(node: Node, start: int, end: int) -> list[Node]:
    if start <= node.start_byte and node.end_byte <= end:
        return node.children
    children = []
    cursor = node.walk()
    more = cursor.goto_first_child_for_byte(start) is not None
    while more and (child := cursor.node) and child.start_byte < end:
        if child.end_byte > start:
            children.append(child)
        more = cursor.goto_next_sibling()
    return children


def _is_literal(node: Node, lexicon: Lexicon) -> bool:
    return node.is_named and (node.type in lexicon.texts or node.type in lexicon.comments)


def literals(tree: Tree, code: bytes, function: Function, lexicon: Lexicon) -> list[Literal]:
    cursor = QueryCursor(_literal_query(tree.language, lexicon.texts | lexicon.comments))
    cursor.set_byte_range(function.start, function.end)
    root = tree.root_node.descendant_for_byte_range(function.start, function.end) or tree.root_node
    nodes = cursor.captures(root).get("literal", [])
    found = []
    covered = function.start
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        start, end = max(node.start_byte, function.start), min(node.end_byte, function.end)
        if start >= covered:
            covered = end
            if is_comment := node.type in lexicon.comments:
                end = start + len(code[start:end].rstrip())
            found.append(Literal(start, end, is_comment))
    return found


@cache
def _literal_query(language: Language, kinds: frozenset[str]) -> Query:
    patterns = [f"({kind}) @literal" for kind in sorted(kinds) if language.id_for_node_kind(kind, True)]
    return Query(language, " ".join(patterns))


def tokens(tree: Tree, code: bytes, function: Function, lexicon: Lexicon) -> list[bytes]:
    writer = _TokenWriter(code, function, lexicon)
    for node, parent, entering in _steps(tree, function, lexicon):
        if entering:
            writer.enter(node, parent)
        else:
            writer.leave(node, parent)
    writer.skip_to(function.end)
    return writer.tokens


class _TokenWriter:
    """Spells each optional `;`, `,` and quote in one way, so that a formatter's choices do not show."""

    def __init__(self, code: bytes, function: Function, lexicon: Lexicon) -> None:
        self.code = code
        self.lexicon = lexicon
        self.position, self.end = function.start, function.end
        self.tokens: list[bytes] = []
        self.semicolon_is_implied = False
        self.keeps_line_breaks = False

    def enter(self, node: Node, parent: str) -> None:
        kind, lexicon = node.type, self.lexicon
        if node.is_error and (lexicon.statements or lexicon.statement_lists):
            # With no statements to go by, any line break may end one.
            self.keeps_line_breaks = True
        if not node.child_count or _is_literal(node, lexicon):
            self.skip_to(node.start_byte)
            start, self.position = self.position, max(self.position, min(node.end_byte, self.end))
            if kind not in lexicon.comments:
                self.write(self.code[start : self.position], node, parent)
        elif kind in lexicon.statement_lists:
            self.end_statement()
        elif self.lacks_parentheses(node):
            self.tokens.append(b"(")

    def leave(self, node: Node, parent: str) -> None:
        lexicon = self.lexicon
        if self.lacks_parentheses(node):
            self.tokens.append(b")")
        elif node.type in lexicon.statements or (
            parent in lexicon.statement_lists and node.is_named and not node.is_extra
        ):
            self.end_statement()

    def lacks_parentheses(self, node: Node) -> bool:
        return node.type in self.lexicon.bare_arguments and node.child(0).type != "("

    def skip_to(self, position: int) -> None:
        """Takes in what lies between nodes: hidden tokens, and text that was blanked for the parser."""
        if position > self.position:
            gap = self.code[self.position : position]
            self.tokens += gap.split()
            if self.keeps_line_breaks and b"\n" in gap and self.tokens[-1:] != [b"\n"]:
                self.tokens.append(b"\n")
            self.position = position

    def end_statement(self) -> None:
        if self.tokens and self.tokens[-1] not in (b";", b"{"):
            self.tokens.append(b";")
        self.semicolon_is_implied = True

    def write(self, token: bytes, node: Node, parent: str) -> None:
        lexicon, tokens = self.lexicon, self.tokens
        token = token.replace(b"\r\n", b"\n")
        if respell := lexicon.respellings.get(node.type):
            token = respell(token)
        elif node.type in lexicon.texts and lexicon.plain_string.fullmatch(token):
            token = b'"%s"' % token[1:-1]
        if not token or (token == b";" and self.repeats_semicolon(parent)):
            return
        if token in _CLOSERS and self.ends_in_spare_comma(token, node, parent):
            tokens.pop()
        elif token == b"end" and lexicon.statement_lists:
            self.end_statement()
        tokens.append(token)
        self.semicolon_is_implied = False

    def repeats_semicolon(self, parent: str) -> bool:
        return self.semicolon_is_implied and self.tokens[-1:] == [b";"] and not parent.startswith("for_")

    def ends_in_spare_comma(self, closer: bytes, node: Node, parent: str) -> bool:
        if len(self.tokens) < 2 or self.tokens[-1] != b"," or self.tokens[-2] in (b",", b"[", b"("):
            return False
        if closer == b")" and parent in self.lexicon.tuples and (items := node.parent):
            return sum(child.type == "," for child in items.children) > 1
        return True
