import pytest

from helpers.extraction import fired
from helpers.repos import FIXED, FLAWED

C = "int f(int n)\n{\n\tint len = n; /* size */\n\tcopy(buffer, len * width);\n\treturn len + s->len2;\n}\n"
PYTHON = "def f(a):\n    '''Doc.'''\n    path = g(a, 'x')\n    if a:\n        check(path)\n    return (path,)\n"
JS = "function f(a) {\n  const url = g(a, 'x');\n  return go({url}, /a b/);\n}\n"
CODE = {"a.c": C, "a.py": PYTHON, "a.js": JS}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.c", "/* size */", "// the size"),
        ("a.c", "\t", "    "),
        ("a.c", "buffer, ", "buffer,\n\t\t"),
        ("a.c", " len ", " size "),
        ("a.c", "int f(", "int g("),
        ("a.py", "Doc.", "Other words."),
        ("a.py", "    ", "  "),
        ("a.py", "'x')", '"x",)'),
        ("a.py", "path", "where"),
        ("a.js", "'x');", '"x") // why'),
    ],
)
def test_edits_that_change_no_behaviour(repo, path, old, new):
    assert "no-behaviour" in fired(repo, repo.fix(path, CODE[path], CODE[path].replace(old, new)))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.c", "copy", "safe_copy"),
        ("a.c", "width", "height"),
        ("a.c", "len2", "len3"),
        ("a.c", "int len", "long len"),
        ("a.c", "return len", "return n"),
        ("a.c", "\tcopy", "\t// copy"),
        ("a.c", "len * width", "len / width"),
        ("a.py", "    return", "        return"),
        ("a.py", "(path,)", "(path)"),
        ("a.py", "'x'", "'y'"),
        ("a.py", "'x'", "b'x'"),
        ("a.js", "return go", "return\n  go"),
        ("a.js", "/a b/", "/ab/"),
        ("a.js", "url", "href"),
    ],
)
def test_small_edits_that_do_change_it(repo, path, old, new):
    assert "no-behaviour" not in fired(repo, repo.fix(path, CODE[path], CODE[path].replace(old, new)))


@pytest.mark.parametrize(
    ("path", "code", "is_test"),
    [
        ("latest.c", "int test_bit(int n) { return 1; }", False),
        ("tests/a.c", "int helper(int n) { return 1; }", True),
        ("a.cc", "TEST_F(Suite, Case) { EXPECT_EQ(1, x); }", True),
        ("A.java", "class A { @Test(timeout = 5) @Slow public int a() { return 1; } }", True),
        ("A.java", "class A { boolean test(int n) { return n > 1; } }", False),
        ("a.py", "def test_a() -> None:\n    assert f(1)\n", True),
        ("a.py", "class Checks(unittest.TestCase):\n    def helper(self):\n        return 1\n", True),
        ("a.py", "class Hook:\n    def test_connection(self):\n        return 1\n", False),
        ("a.js", "it('works', async () => { f(1); });", True),
        ("a.js", "emit('works', function () { f(1); });", False),
        ("a.ts", "test('works', () => { f<number>(1); });", True),
        ("A.cs", "class A { [TestCase(2)] public int B() { return 1; } }", True),
        ("a.go", "package a\nfunc TestA(t *testing.T) { f(1) }", True),
        ("a.php", "<?php class A extends TestCase { function testB() { f(1); } }", True),
        ("a.rb", "class A < Minitest::Test\n  def test_b\n    f(1)\n  end\nend\n", True),
        ("lib.rs", "#[cfg(test)]\nmod checks { fn helper() { f(1); } }", True),
    ],
)
def test_test_code_in_every_language(repo, path, code, is_test):
    assert ("test-code" in fired(repo, repo.fix(path, code, code.replace("1", "3")))) == is_test


@pytest.mark.parametrize(
    ("subject", "is_release"),
    [
        ("Release 1.2.3", True),
        ("v2.0.1", True),
        ("chore: prepare Tokio v1.18.4", True),
        ("Bump version", True),
        ("[maven-release-plugin] prepare release widget-1.4", True),
        ("Release the lock before returning", False),
        ("Fix overflow, release 1.2.3", False),
        ("Disable SSL 3.0", False),
        ("Escape 1.0 headers", False),
    ],
)
def test_release_commits_by_their_subject(repo, subject, is_release):
    assert ("release" in fired(repo, repo.fix("a.c", FLAWED, FIXED, subject))) == is_release


@pytest.mark.parametrize(
    ("name", "line", "is_bump"),
    [
        ("get_version", "return '1.2.{}'", True),
        ("banner", "return dict(version=(1, 2, {}))", True),
        ("serve", "bind('127.0.0.{}')", False),
        ("connect", "use(tls_version='1.{}')", False),
        ("accept", "if version < {}: fail()", False),
    ],
)
def test_version_bumps_by_their_edit(repo, name, line, is_bump):
    before, after = (f"def {name}():\n    {line.format(number)}\n" for number in (1, 2))
    assert ("version-bump" in fired(repo, repo.fix("a.py", before, after))) == is_bump
