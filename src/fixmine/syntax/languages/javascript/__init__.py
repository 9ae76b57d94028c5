"""JavaScript, with JSX and with Flow's annotations."""

import re
from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Language

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Calls, Grammar, Lexicon, kinds, name_and_body

_PLAIN = Language(tree_sitter_javascript.language())
_HOOKS = rb"(?:before|after)(?:Each|All)?"
_MODIFIERS = rb"(?:\.(?:only|skip|todo|each|for|concurrent|serial|parallel|failing|fails|fixme|\w+If|%s))*" % _HOOKS
_SUITES = rb"(?:[xf]?describe|context|suite|QUnit\.module|test\.describe)" + _MODIFIERS


def _dialects(code: bytes) -> Iterator[tuple[Language, bytes]]:
    has_pragma = b"@flow" in code
    if not has_pragma:
        yield _PLAIN, code
    from fixmine.syntax.languages.javascript import flow

    yield flow.TSX, flow.as_typescript(code)
    if has_pragma:
        yield _PLAIN, code


def _rendered(jsx_text: bytes) -> bytes:
    """JSX drops the white space around line breaks, and joins what is left with a space."""
    first, *rest = jsx_text.split(b"\n")
    lines = [first.rstrip(), *map(bytes.strip, rest[:-1]), rest[-1].lstrip()] if rest else [first]
    return b" ".join(filter(None, lines))


GRAMMAR = Grammar(
    dialects=_dialects,
    hint=re.compile(rb"\)\s*+[{:/%]|=>"),
    definitions=dict.fromkeys(
        kinds("function_declaration generator_function_declaration method_definition"), name_and_body
    ),
    closures=kinds("function_expression generator_function arrow_function"),
    scopes=dict.fromkeys(
        kinds("class class_declaration abstract_class_declaration internal_module module"), name_and_body
    ),
    collections=kinds("object array class"),
    types=kinds("interface_body object_type"),
    bindings={
        "variable_declarator": "name",
        "assignment_expression": "left",
        "augmented_assignment_expression": "left",
        "pair": "key",
        "field_definition": "property",
        "public_field_definition": "name",
        "jsx_attribute": "name",
    },
    weak_targets=frozenset({b"module.exports", b"exports"}),
    carriers=kinds(
        "arguments parenthesized_expression ternary_expression binary_expression unary_expression "
        "await_expression as_expression satisfies_expression non_null_expression type_assertion "
        "jsx_expression"
    ),
    statements=kinds("export_statement expression_statement lexical_declaration variable_declaration"),
    prefixes=kinds("decorator"),
    suffixes=kinds(";"),
    calls=Calls(
        kinds=kinds("call_expression new_expression"),
        members=kinds("member_expression"),
        transparent=re.compile(
            rb"(?:\w+\.)?define|\(.*define.*\)|System\.register|goog\.scope"
            rb"|.*\.(?:map|flatMap|filter|reduce|find|findIndex|some|every|sort|replace)"
        ),
        groups=re.compile(_SUITES + rb"|\$|jQuery|require|requirejs|.*\.ready|.*\('DOMContentLoaded'\)"),
        tests=re.compile(rb"%s|(?:[xf]?it|x?test|specify|QUnit\.\w*[tT]est|%s)%s" % (_SUITES, _HOOKS, _MODIFIERS)),
    ),
    lexicon=Lexicon(
        comments=kinds("comment html_comment"),
        texts=kinds("string template_string template_literal_type regex jsx_text"),
        plain_string=re.compile(rb"""'(?:[^'"\\]|\\[^'"])*+'"""),
        respellings={"jsx_text": _rendered},
        statements=kinds(
            "expression_statement variable_declaration lexical_declaration return_statement throw_statement "
            "break_statement continue_statement do_statement debugger_statement export_statement "
            "field_definition public_field_definition type_alias_declaration property_signature"
        ),
    ),
)
LANGUAGE = language("javascript", GRAMMAR)
