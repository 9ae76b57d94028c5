"""Which functions the syntax marks as test code."""

import pytest

from fixmine.syntax.languages import load

TESTS = [
    (
        "csharp",
        "class A { [Test] void F() {} [TestCase(1)]\n[Other] int G() => 1; [Other, Fact] void H() {} }",
    ),
    ("csharp", "class A { [NUnit.Framework.SetUp] void F() {} [TestMethodAttribute] void G() {} }"),
    ("csharp", "[TestFixture] class A { void Helper() {} }"),
    ("javascript", "it('a', async () => {}); test.each([1])('b', () => {}); beforeEach(function () {});"),
    ("javascript", "describe.skip('a', () => { function helper() {} }); QUnit.test('b', () => {});"),
    ("typescript", "test.describe('a', () => { const helper = () => {}; });"),
    ("go", "package p\nfunc TestA(t *testing.T) {}\nfunc FuzzA(f *testing.F) {}\nfunc help(t testing.TB) {}"),
    ("php", "<?php class A extends \\PHPUnit\\Framework\\TestCase { function setUp() {} }"),
    ("php", "<?php class A { #[Test] function f() {} } it('a', function () {});"),
    ("ruby", "class A < Minitest::Test\n def setup; end\nend\nRSpec.describe A do\n let(:a) { 1 }\nend"),
    ("rust", '#[test] fn a() {} #[tokio::test(flavor = "x")] async fn b() {} #[bench] fn c() {}'),
    ("rust", "#[cfg(test)] mod a { fn f() {} } #[cfg(all(not(loom), test))] impl A { fn g() {} }"),
    ("rust", "#[cfg(test)] m! { fn f() {} } m! { #[test] fn g() {} #[cfg(test)] mod a { fn h() {} } }"),
    ("rust", "//! Doc.\n#![cfg(test)]\nfn f() {}"),
]
NOT_TESTS = [
    ("csharp", "class A { [Testable] void Test(int a, Test b) {} [X(typeof(Test))] void G() {} }"),
    ("csharp", "class A { [Artifact] void F(Map<int, Fact> a) {} (int, Theory) G() => x; }"),
    ("javascript", "emit('a', function () {}); pattern.test('a', () => {}); function test() {}"),
    ("javascript", "el.before(function () {}); context.on('a', () => {});"),
    ("go", "package p\nfunc TestConnection(c *Conn) {}"),
    ("php", "<?php class TestCaseRunner extends Runner { function test() {} }"),
    ("ruby", "class Contest < Base\n def test_mode; end\n before do\n 1\n end\nend"),
    (
        "rust",
        '#[cfg(not(test))] fn a() {} #[cfg(any(test, unix))] fn b() {} #[cfg(feature = "test")] fn c() {}',
    ),
    ("rust", "#[cfg(all(unix, not(test)))] mod a { fn f() {} } #[cfg_attr(test, x)] fn g() {}"),
    ("rust", "#[cfg(test)] use a::b; fn f() {}"),
]


@pytest.mark.parametrize(("language", "source"), TESTS + NOT_TESTS)
def test_marks(language, source):
    functions = load(language).parse(source.encode(), None).functions
    assert {each.marked_as_test for each in functions} == {(language, source) in TESTS}
