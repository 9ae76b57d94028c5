"""Deep and slow input is refused by name, and long input is not."""

import pytest

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.languages import load

DEEP = 5_000


@pytest.mark.parametrize(
    ("language", "opening", "inside", "closing"),
    [
        ("javascript", "(function () {", "function f() {}", "})();"),
        ("typescript", "namespace A {", "function f() {}", "}"),
        ("csharp", "class A {", "void F() {}", "}"),
        ("csharp", "#if A\n", "class {{\n", "#endif\n"),
        ("ruby", "module A\n", "def f; end\n", "end\n"),
        ("rust", "mod a {", "fn f() {}", "}"),
        ("rust", "m! {", "fn f() {}", "}"),
        ("rust", "m!(", "fn f() {}", ");"),
    ],
)
def test_too_many_scopes_are_refused(language, opening, inside, closing):
    with pytest.raises(UnusableError) as refusal:
        load(language).parse((opening * DEEP + inside + closing * DEEP).encode(), None)
    assert refusal.value.reason == "too-deep"


@pytest.mark.parametrize(
    ("language", "source", "count"),
    [
        ("javascript", "p" + ".then(() => {})" * DEEP, DEEP),
        ("javascript", "x = (() => 1)" + " + a" * DEEP, 1),
        ("javascript", "if (a) {} else " * DEEP + "{ function f() {} }", 1),
        ("go", "package p\nfunc f() { _ = " + "(" * DEEP + "1" + ")" * DEEP + " }", 1),
        ("php", "<?php function f() { return $a" + " . $b" * DEEP + "; }", 1),
    ],
    ids=["calls", "operators", "else-if", "parentheses", "body"],
)
def test_long_chains_work(language, source, count):
    outline = load(language).parse(source.encode(), None)
    assert len(outline.functions) == count
    assert outline.tokens(outline.functions[0])


def test_a_slow_parse_is_refused_and_the_next_one_works(monkeypatch):
    parse = load("ruby").parse
    with monkeypatch.context() as patch:
        patch.setattr(limits, "PARSE_SECONDS", 0)
        with pytest.raises(UnusableError) as refusal:
            parse(b"def f; end", None)
    assert refusal.value.reason == "parse-time"
    assert [each.name for each in parse(b"def f; end", None).functions] == ["f"]
