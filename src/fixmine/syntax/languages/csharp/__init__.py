"""C#. A property, indexer or event with code in it is one function, whatever accessors it has."""

import re

import tree_sitter_c_sharp
from tree_sitter import Language, Node

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Calls, Grammar, Header, Lexicon, kinds, name_and_body, text
from fixmine.syntax.languages.csharp import conditionals

_CSHARP = Language(tree_sitter_c_sharp.language())
_CODE_AHEAD = re.compile(rb"\{|=>")


def _destructor(node: Node, code: bytes) -> Header | None:
    header = name_and_body(node, code)
    return (b"~" + header[0], header[1]) if header else None


def _operator(node: Node, code: bytes) -> Header | None:
    symbol, body = node.child_by_field_name("operator"), node.child_by_field_name("body")
    if body and symbol:
        return b"operator" + text(symbol, code), body.start_byte
    target = node.child_by_field_name("type")
    return (b"operator " + text(target, code), body.start_byte) if body and target else None


def _property(node: Node, code: bytes) -> Header | None:
    name = node.child_by_field_name("name")
    if body := node.child_by_field_name("accessors"):
        accessors = body.named_children
        was_blanked = not accessors and _CODE_AHEAD.search(code, body.start_byte + 1, body.end_byte)
        if not was_blanked and not any(accessor.child_by_field_name("body") for accessor in accessors):
            return None
    elif not (body := node.child_by_field_name("value")):
        return None
    return text(name, code) if name else b"this[]", body.start_byte


LANGUAGE = language(
    "csharp",
    Grammar(
        dialects=lambda code: [(_CSHARP, conditionals.all_arms(code))],
        variants=conditionals.variants,
        hint=_CODE_AHEAD,
        definitions={
            "method_declaration": name_and_body,
            "constructor_declaration": name_and_body,
            "local_function_statement": name_and_body,
            "destructor_declaration": _destructor,
            **dict.fromkeys(kinds("operator_declaration conversion_operator_declaration"), _operator),
            **dict.fromkeys(kinds("property_declaration indexer_declaration event_declaration"), _property),
        },
        closures=kinds("lambda_expression anonymous_method_expression"),
        scopes=dict.fromkeys(
            kinds("class_declaration struct_declaration record_declaration interface_declaration"),
            name_and_body,
        ),
        collections=kinds("initializer_expression"),
        bindings={
            "variable_declarator": "name",
            "assignment_expression": "left",
            "property_declaration": "name",
        },
        carriers=kinds(
            "argument argument_list parenthesized_expression cast_expression await_expression "
            "object_creation_expression implicit_object_creation_expression array_creation_expression"
        ),
        statements=kinds(
            "variable_declaration field_declaration event_field_declaration local_declaration_statement "
            "expression_statement"
        ),
        calls=Calls(
            kinds=kinds("invocation_expression"),
            members=kinds("member_access_expression"),
            transparent=re.compile(rb".*\.(?:Select|SelectMany|Where|OrderBy|GroupBy|ToDictionary|Any|All|First)"),
        ),
        test_header=re.compile(
            rb"[\[,]\s*+(?:\w++\.)*+(?:\w*Fact|\w*Theory|Test(?:Case(?:Source)?|Fixture\w*|Class|Initialize|Cleanup)?"
            rb"|(?:Data)?TestMethod|(?:OneTime)?(?:SetUp|TearDown)|(?:Class|Assembly)(?:Initialize|Cleanup))"
            rb"(?:Attribute)?\s*+(?:[\](]|,[\w\s,]{0,200}[\](])"
        ),
        lexicon=Lexicon(
            comments=kinds("comment documentation_comment"),
            texts=kinds(
                "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression "
                "character_literal"
            ),
        ),
    ),
)
