"""The inside of a function: its literals, its tokens and the depth of its lines."""

import pytest
from syntax.scanning.samples import parse

from fixmine.syntax.languages import load

FRAMES = {
    "c": "int f() { %s }",
    "cpp": "int f() { %s }",
    "java": "class A { int f() { %s } }",
    "python": "def f():\n %s",
}


def inside(language, body):
    outline = parse(language, FRAMES[language] % body)
    (function,) = outline.functions
    return outline, function


def tokens(language, body):
    outline, function = inside(language, body)
    return outline.tokens(function)


@pytest.mark.parametrize(
    ("language", "body", "comments", "texts"),
    [
        ("c", '/* "a" */ g("/*", \'"\'); // b\n', ['/* "a" */', "// b"], ['"/*"', "'\"'"]),
        ("cpp", 'g(R"x(" // )x");', [], ['"x(" // )x"']),
        ("java", 'g("""\n" //"""); /** a */', ["/** a */"], ['"""\n" //"""']),
        ("python", "g('#', f'{a['b']}')  # it's", ["# it's"], ["'#'", "'{a['b']}'"]),
    ],
)
def test_literals(language, body, comments, texts):
    outline, function = inside(language, body)
    found = [(outline.code[each.start : each.end].decode(), each.is_comment) for each in outline.literals(function)]
    assert [text for text, is_comment in found if is_comment] == comments
    assert [text for text, is_comment in found if not is_comment] == texts


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("c", "a=b+1;", "a = b /* c */ + // d\r\n 1;"),
        ("c", "a = b;", "a = \\\n b;"),
        ("c", "\n#if A&&B\n#endif\n", "\n#  if A && \\\n B\n#endif /* A */\n"),
        ("cpp", "A<B<C> > a;", "A<B<C>> a;"),
        ("cpp", 'g(R"(a\nb)");', 'g( R"(a\r\nb)" );'),
        ("java", "g(a,b);", "g(a, // c\n b);"),
        ("python", "g(a, b)", '"""Why."""\n g(\n  a,  # c\n  b,\n )'),
        ("python", "a = 'it\\'s'", 'a = "it\'s"'),
        ("python", "if a and b:\n  return c", "if (\n  a\n  and b\n ):\n\t\treturn (c)"),
        ("python", "a = b + \\\n c", "a = (b +\r\n c)"),
        ("python", "a = [b]; c_(d)", "a = [b,]; c_(d,)"),
    ],
)
def test_layout_leaves_tokens_equal(language, one, other):
    assert tokens(language, one) == tokens(language, other)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("c", "a - -b;", "a--b;"),
        ("c", "a & &b;", "a && b;"),
        ("c", 'g("a b");', 'g("a  b");'),
        ("c", '\n#define A "a b"\n', '\n#define A "a  b"\n'),
        ("c", "\n#define A(b) c\n", "\n#define A (b) c\n"),
        ("c", "\n#define A b\n c;", "\n#define A b c;\n"),
        ("c", "// a\n b;\n", "// a \\\n b;\n"),
        ("cpp", 'g(R"(a)");', 'g(R"(b)");'),
        ("java", "a >> b;", "a >>> b;"),
        ("python", "if a:\n  b\n  c", "if a:\n  b\n c"),
        ("python", "a = (b,)", "a = (b)"),
        ("python", "a[b,]", "a[b]"),
        ("python", "'a'[b,]", "'a'[b]"),
        ("python", "assert (a, b)", "assert a, b"),
        ("python", "return ()", "return"),
        ("python", "return (a + b) * (c)", "return a + b * c"),
        ("python", "a = 'b'", "a = b'b'"),
        ("python", "a = r'\\''", 'a = r"\'"'),
        ("python", "f'{a()}'", "f'{b()}'"),
        ("python", "return\n a", "return a"),
    ],
)
def test_behaviour_changes_tokens(language, one, other):
    assert tokens(language, one) != tokens(language, other)


def test_line_depths():
    lines = [
        ("def f(a,", 0),
        ("b):", None),
        ("    '''(", 1),
        ("'''", None),
        ("", None),
        ("  # (", None),
        ("    if a: \\", 1),
        ("b", None),
        ("    else:", 1),
        ("\tc", 2),
    ]
    code = "\n".join(line for line, _ in lines).encode()
    assert load("python").line_depths(code) == [depth for _, depth in lines]
