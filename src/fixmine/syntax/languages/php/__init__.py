"""PHP, with the HTML around and inside it."""

import re

import tree_sitter_php
from tree_sitter import Language, Node

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Calls, Grammar, Header, Lexicon, kinds, name_and_body, text

_PHP = Language(tree_sitter_php.language_php())
_SUITES = rb"describe"


def _hooked_property(node: Node, code: bytes) -> Header | None:
    *_, element, hooks = node.children
    if hooks.type != "property_hook_list" or not any(hook.child_by_field_name("body") for hook in hooks.children):
        return None
    return text(element.child_by_field_name("name") or element, code).lstrip(b"$"), hooks.start_byte


LANGUAGE = language(
    "php",
    Grammar(
        dialects=lambda code: [(_PHP, code)],
        hint=re.compile(rb"[fFgs](?:(?i:unction|n)\b|et\s*+[{(=])"),
        definitions={
            "function_definition": name_and_body,
            "method_declaration": name_and_body,
            "property_declaration": _hooked_property,
        },
        closures=kinds("anonymous_function arrow_function"),
        scopes=dict.fromkeys(kinds("class_declaration trait_declaration enum_declaration"), name_and_body),
        collections=kinds("array_creation_expression anonymous_class"),
        bindings={"assignment_expression": "left", "array_element_initializer": "key"},
        carriers=kinds("argument arguments parenthesized_expression object_creation_expression"),
        statements=kinds("expression_statement return_statement"),
        calls=Calls(
            kinds=kinds(
                "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression"
            ),
            transparent=re.compile(rb"\\?(?:call_user_func|array_(?:map|filter|reduce)|u[ak]?sort)"),
            groups=re.compile(_SUITES + rb"|.*(?:->|::)group"),
            tests=re.compile(_SUITES + rb"|it|test|(?:before|after)(?:Each|All)"),
        ),
        test_header=re.compile(rb"\bextends\s++[\w\\]*TestCase\b|#\[\s*+(?:\\?\w++\\)*+Test\s*+[\],(]"),
        lexicon=Lexicon(
            texts=kinds("string encapsed_string heredoc nowdoc shell_command_expression text_interpolation"),
            plain_string=re.compile(rb"""'[^'"\\$]*+'"""),
        ),
    ),
)
