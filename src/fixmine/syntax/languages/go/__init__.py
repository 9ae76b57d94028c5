"""Go. A method is qualified by its receiver's type."""

import re

import tree_sitter_go
from tree_sitter import Language, Node

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Calls, Grammar, Lexicon, kinds, name_and_body, text

_GO = Language(tree_sitter_go.language())
_RECEIVER_TYPE = re.compile(rb"[\w\x80-\xff]+(?=\s*(?:\[[^\]]*\])?[\s,)]*$)")
_SUITES = rb"(?:ginkgo\.)?[FPX]?(?:Describe|Context|When)"


def _receiver(node: Node, code: bytes) -> bytes:
    receiver = node.child_by_field_name("receiver")
    name = _RECEIVER_TYPE.search(text(receiver, code)[-200:]) if receiver else None
    return name[0] if name else b""


LANGUAGE = language(
    "go",
    Grammar(
        # The grammar takes a missing last line break for an error.
        dialects=lambda code: [(_GO, code if code.endswith(b"\n") else code + b"\n")],
        hint=re.compile(rb"func"),
        definitions=dict.fromkeys(kinds("function_declaration method_declaration"), name_and_body),
        owner=_receiver,
        closures=kinds("func_literal"),
        collections=kinds("literal_value"),
        bindings={"var_spec": "name", "keyed_element": "key"},
        weak_targets=frozenset({b"_"}),
        carriers=kinds(
            "expression_list argument_list literal_element composite_literal unary_expression "
            "parenthesized_expression type_conversion_expression"
        ),
        statements=kinds("var_declaration"),
        calls=Calls(
            kinds=kinds("call_expression"),
            members=kinds("selector_expression"),
            groups=re.compile(_SUITES),
            tests=re.compile(_SUITES + rb"|(?:ginkgo\.)?(?:It|(?:Before|After)(?:Each|Suite))"),
        ),
        test_header=re.compile(rb"\*testing\.[TBFM]\b|\btesting\.TB\b"),
        lexicon=Lexicon(
            texts=kinds("interpreted_string_literal raw_string_literal rune_literal"),
            statements=kinds("field_declaration method_elem var_spec const_spec type_spec"),
            statement_lists=kinds("statement_list"),
        ),
    ),
)
