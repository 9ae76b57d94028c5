"""Rust. A method of a trait impl is qualified as the language writes it: `<Lexer as Iterator>::next`."""

import re

import tree_sitter_rust
from tree_sitter import Language, Node

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Grammar, Header, Lexicon, kinds, name_and_body
from fixmine.syntax.languages.rust import headers, macros

_RUST = Language(tree_sitter_rust.language())


def _impl(node: Node, code: bytes) -> Header | None:
    body = node.child_by_field_name("body")
    return (headers.impl_name(code[node.start_byte : body.start_byte]), body.start_byte) if body else None


LANGUAGE = language(
    "rust",
    Grammar(
        dialects=lambda code: [(_RUST, code)],
        hint=re.compile(rb"fn\b|\|"),
        definitions={"function_item": name_and_body},
        closures=kinds("closure_expression"),
        scopes={"mod_item": name_and_body, "trait_item": name_and_body, "impl_item": _impl},
        collections=kinds("field_initializer_list array_expression"),
        readers=dict.fromkeys(kinds("macro_invocation macro_definition"), macros.functions),
        bindings={"const_item": "name", "static_item": "name", "field_initializer": "field"},
        carriers=kinds("arguments call_expression struct_expression reference_expression"),
        prefixes=kinds("attribute_item"),
        separator="::",
        test_header=headers.TEST_ATTRIBUTE,
        test_file=re.compile(rb"(?:\s|//.*+|#!\[.*+)*?#!\[cfg\(test\)\]"),
        lexicon=Lexicon(
            comments=macros.COMMENTS,
            texts=kinds("string_literal raw_string_literal char_literal"),
            tuples=kinds("tuple_expression tuple_type tuple_pattern token_tree"),
        ),
    ),
)
