"""A misspelt kind, or one that a grammar's new release renames, would silently match nothing."""

import pytest
from msgspec import structs

from fixmine.syntax.languages import load


@pytest.mark.parametrize("language", ["javascript", "csharp", "go", "php", "ruby", "rust"])
def test_every_kind_is_in_the_grammar(language):
    grammar = load(language).parse(b"", None).grammar
    dialects = [dialect for dialect, _ in grammar.dialects(b"")]
    if language == "javascript":
        dialects.append(load("typescript").parse(b"", None).parse.language)
    known = {each.node_kind_for_id(number) for each in dialects for number in range(each.node_kind_count)}
    tables = [table for part in (grammar, grammar.calls, grammar.lexicon) for table in structs.astuple(part)]
    named = {kind for table in tables if isinstance(table, frozenset | dict) for kind in table}
    assert named - grammar.weak_targets - known == set()
