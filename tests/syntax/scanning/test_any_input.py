"""What holds for any bytes at all, and the limits past which a file is refused."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax.scanning.samples import CASES, LANGUAGES, parse, unmarked

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.syntax.languages import load

PIECES = [
    *(bytes([byte]) for byte in b"{}()[]<>;:,=*&~@#\\/'\" \t\n\r\f\0\xffa1"),
    *b'/* */ // \'\'\' """ R"( )" f"{ -> :: \xef\xbb\xbf MACRO MACRO(a) operator template< requires try catch'.split(),
    *(b"\n" + line + b"\n" for line in (b"#if 0", b"#if A", b"#ifndef A", b"#else", b"#endif", b"#define A {")),
    *(b"class A ", b"enum ", b"new ", b"int f(a) ", b"\ndef f():", b"\nasync ", b"\nclass A:\n ", b" = lambda"),
]
insertions = st.lists(st.sampled_from(PIECES), max_size=3).map(b"".join)
noise = st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=40).map(b"".join)


@st.composite
def edits_of(draw, code):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(code)))
        code = code[:start] + draw(insertions) + code[start + draw(st.sampled_from([0, 0, 1, 2, 30])) :]
    return code


def sources(language):
    cases = st.sampled_from([unmarked(case.marked) for case in CASES if case.language == language])
    return st.lists(cases, min_size=1, max_size=2).map(b"".join)


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=150)
@given(data=st.data())
def test_reuse_never_changes_an_outline(language, data):
    code = data.draw(sources(language))
    outline = parse(language, code)
    for _ in range(3):
        code = data.draw(edits_of(code))
        outline = parse(language, code, like=outline)
        assert outline.functions == parse(language, code).functions


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=150)
@given(data=st.data())
def test_any_bytes_give_a_sound_outline(language, data):
    code = data.draw(noise | sources(language).flatmap(edits_of))
    outline = parse(language, code)
    assert all(one.end <= other.start for one, other in pairwise(outline.functions))
    for function in outline.functions:
        assert 0 <= function.start <= function.body_start <= function.end <= len(code)
        assert function.name
        assert outline.tokens(function)
        edges = [edge for literal in outline.literals(function) for edge in (literal.start, literal.end)]
        assert [function.start, *edges, function.end] == sorted([function.start, *edges, function.end])


@given(noise)
def test_each_line_has_a_depth(code):
    assert len(load("python").line_depths(code)) == code.count(b"\n") + 1


@pytest.mark.parametrize(
    ("language", "code", "reason"),
    [
        ("cpp", "namespace a {" * 300, "too-deep"),
        ("java", "class A {" * 300, "too-deep"),
        ("python", "".join(" " * depth + "class A:\n" for depth in range(300)), "too-deep"),
        ("c", "int f() {\n" * 300, "unparsable"),
        ("c", "#if 0\n" * 300, "unparsable"),
        ("c", "a\n#else\n{}" * 300, "unparsable"),
        ("cpp", "A::A() : " + "a{}, b(), " * 300, "unparsable"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(language, code, reason, monkeypatch):
    monkeypatch.setattr(limits, "REREAD_BYTES", 0)
    with pytest.raises(UnusableError) as refusal:
        parse(language, code)
    assert refusal.value.reason == reason


@pytest.mark.parametrize("language", LANGUAGES)
def test_time_limit(language, monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", -1)
    with pytest.raises(UnusableError) as refusal:
        parse(language, "a;\n" * 1000)
    assert refusal.value.reason == "parse-time"


def test_a_long_list_of_initialisers_is_not_refused():
    assert len(parse("cpp", "A::A() : " + "member{1}, " * 5000 + "last{2} {}").functions) == 1


def test_a_function_is_found_after_a_long_table_of_macros():
    outline = parse("c", "ENTRY(a, 1)\n" * (limits.HEADER_BYTES // 10) + "int f(void) {}")
    assert [outline.code[function.start :] for function in outline.functions] == [b"int f(void) {}"]
