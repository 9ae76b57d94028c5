"""Ruby. Outside methods, a block is a function named after its call, unless it holds methods."""

import re

import tree_sitter_ruby
from tree_sitter import Language, Node

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.grammar.settings import Calls, Grammar, Header, Lexicon, kinds, text

_RUBY = Language(tree_sitter_ruby.language())
_METHODS = kinds("method singleton_method")
_SUITES = rb"(?:\w+\.)?[xf]?describe|[xf]?context|feature|(?:RSpec\.)?shared_(?:examples(?:_for)?|context)"


def _header(node: Node, code: bytes) -> Header | None:
    """An empty body has no node, so the body starts where the header ends."""
    if not (name := node.child_by_field_name("name")):
        return None
    last = node.child_by_field_name("parameters") or node.child_by_field_name("superclass") or name
    return text(name, code).lstrip(b":").replace(b"::", b"."), last.end_byte


def _defines_methods(block: Node) -> bool:
    body = block.child_by_field_name("body")
    return body is not None and any(
        child.type in _METHODS or child.type in ("class", "module", "singleton_class") for child in body.children
    )


LANGUAGE = language(
    "ruby",
    Grammar(
        dialects=lambda code: [(_RUBY, code)],
        block_lines=(re.compile(rb"[^,(\s](?=\s*+$)"), re.compile(rb"end\b")),
        hint=re.compile(rb"def\b|do\b|\{"),
        definitions=dict.fromkeys(_METHODS, _header),
        closures=kinds("block do_block lambda"),
        scopes=dict.fromkeys(kinds("class module"), _header),
        collections=kinds("hash array"),
        bindings={"assignment": "left", "operator_assignment": "left", "pair": "key"},
        carriers=kinds("argument_list"),
        suffixes=kinds("heredoc_body"),
        calls=Calls(
            kinds=kinds("call"),
            transparent=re.compile(
                rb".*\.(?:map|flat_map|collect|select|reject|inject|reduce|find|detect|sort_by|to_h|each_with_object"
                rb"|any\?|all\?|gsub|tap)|Hash\.new"
            ),
            groups=re.compile(
                _SUITES + rb"|namespace|included|class_methods|helpers|.*\.each\w*|.*(?:class|module)_eval"
                rb"|(?:Class|Module|Struct)\.new"
            ),
            is_group=_defines_methods,
            tests=re.compile(_SUITES + rb"|[xf]?it|specify|scenario|test"),
        ),
        test_header=re.compile(rb"<\s*+(?:::)?(?:Mini[Tt]est::(?:Test|Spec)|[\w:]*(?:TestCase|IntegrationTest))\b"),
        lexicon=Lexicon(
            texts=kinds("string heredoc_body regex subshell delimited_symbol character bare_string bare_symbol"),
            plain_string=re.compile(rb"""'[^'"\\#]*+'"""),
            statement_lists=kinds("body_statement block_body then else do begin ensure parenthesized_statements"),
            bare_arguments=kinds("argument_list"),
            tuples=kinds("destructured_left_assignment"),
        ),
    ),
)
