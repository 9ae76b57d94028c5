"""What counts as a function, what it is called, and where it starts and ends."""

import re

import pytest
from syntax.scanning.samples import CASES, parse, unmarked

ENCODINGS = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom, no final newline": lambda text: "\ufeff" + text.rstrip(),
    "form feeds": lambda text: text.replace("»\n«", "»\n\f\n«"),
}


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.language}: {case.title}")
def test_names_and_extents(case, encode):
    marked = encode(case.marked)
    code = unmarked(marked)
    expected = [
        (re.search("‹(.*?)›", function)[1].replace(" ", ""), unmarked(function))
        for function in re.findall("«(.*?)»", marked, re.DOTALL)
    ]
    found = parse(case.language, code).functions
    assert [(function.name.replace(" ", ""), code[function.start : function.end]) for function in found] == expected


@pytest.mark.parametrize(
    ("language", "code", "qualified_names"),
    [
        ("cpp", "namespace a::b { namespace { class API C final : D { int f() {} }; } }", ["a::b::C::f"]),
        ("cpp", "template <class T> int A<T, B<T>> :: C::f() {} int D::g() {}", ["A::C::f", "D::g"]),
        ("cpp", "A::operator  const char *() {} bool operator == (A) {}", ["A::operator const char*", "operator=="]),
        ("cpp", "namespace a { TEST(Suite,\n Name) {} } void f() {}", ["a::TEST(Suite, Name)", "f"]),
        ("cpp", "static INLINE(word* grow(Item item)) {} CASE(a, b(int c)) {}", ["grow", "CASE(a, b(int c))"]),
        ("c", "DECLAREreader(tiles) {} int HTMLparse(a) {}", ["DECLAREreader(tiles)", "HTMLparse"]),
        ("c", "SYSCALL_DEFINE1(close, int, fd) {} int CRC(int a) {}", ["SYSCALL_DEFINE1(close)", "CRC"]),
        ("cpp", "#if A\nclass B : C {\n#else\nclass B {\n#endif\nB() {} }; void f() {}", ["B::B", "f"]),
        ("java", "class A { enum E { @B X { void f() {} } } C c = new C() { void g() {} }; }", ["A.E.X.f", "A.c.g"]),
        ("python", "class A:\n class B:\n  def f(): 1\n def g(): 1\nif a:\n def h(): 1", ["A.B.f", "A.g", "h"]),
    ],
)
def test_qualified_names(language, code, qualified_names):
    assert [function.qualified_name for function in parse(language, code).functions] == qualified_names


@pytest.mark.parametrize(
    ("language", "code", "body"),
    [
        ("cpp", "A::A(B b = {}) : c{1} { go(); }", b"{ go(); }"),
        ("java", "class A { @B({1}) void f() { go(); } }", b"{ go(); }"),
        ("python", "@a(b)\ndef f(c: int) -> D: go()", b" go()"),
    ],
)
def test_body_start(language, code, body):
    (function,) = parse(language, code).functions
    assert code.encode()[function.body_start : function.end] == body


@pytest.mark.parametrize(
    ("language", "code", "comment"),
    [
        ("c", "/* far */\n\n// one\n// two\nint f() {}", "// one\n// two"),
        ("c", "/* near */\n\nint f(a) int a; {}", "/* near */"),
        ("c", "/* far */\n\n\nint f() {}", None),
        ("c", "int a; /* trails */\nint f() {}", None),
        ("c", "/* above */\n#include <a.h> /* trails */\nint f() {}", None),
        ("c", "/* Copyright (c) Someone */\nint f() {}", None),
        ("c", "/* macro */\nDEFINE(a)\n/* mine */\nint f() {}", "/* mine */"),
        ("cpp", "\ufeff// first\nvoid f() {}", "// first"),
        ("cpp", "class A {\n public:\n  // mine\n  A() {}\n};", "// mine"),
        ("java", "class A {\n  /** Mine. */\n  @B\n  void f() {}\n}", "/** Mine. */"),
        ("python", "# one\r\n# two\r\n@a\r\ndef f(): 1", "# one\r\n# two"),
        ("python", "#!/bin/python\n# coding: utf-8\ndef f(): 1", None),
        ("python", "if a:\n    b\n    # of the block\ndef f(): 1", None),
        ("python", "a = 1  # trails\ndef f(): 1", None),
    ],
)
def test_leading_comment(language, code, comment):
    outline = parse(language, code)
    span = outline.functions[0].leading_comment
    assert (span and outline.code[slice(*span)].decode()) == comment


@pytest.mark.parametrize(
    ("language", "code", "marks"),
    [
        ("cpp", "TEST_F(A, B) {} LATEST(a) {} BOOST_AUTO_TEST_CASE(c) {} void test() {}", [True, False, True, False]),
        ("c", "int LLVMFuzzerTestOneInput(char *d) {} START_TEST(a) {} int SELF_TEST(int a) {}", [True, True, False]),
        ("java", 'class A { @Test void a() {} @Before("x") void b() {} @Tested void c() {} }', [True, False, False]),
        ("java", "class A extends TestCase { public void a() {} } class B { void b() {} }", [True, False]),
        ("python", "class A(unittest.TestCase):\n def a(): 1\ndef b(): 1", [True, False]),
        ("python", "@pytest.fixture\ndef a(): 1\n@app.patch('/')\ndef b(): 1", [True, False]),
    ],
)
def test_test_marks(language, code, marks):
    assert [function.marked_as_test for function in parse(language, code).functions] == marks
