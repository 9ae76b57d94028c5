"""The literals and tokens of a function."""

import pytest

from fixmine.syntax.languages import load

FRAMES = {
    "javascript": "function f() {\n%s\n}",
    "typescript": "function f() {\n%s\n}",
    "csharp": "class A { void F() {\n%s\n} }",
    "go": "package p\nfunc f() {\n%s\n}",
    "php": "<?php function f() {\n%s\n}",
    "ruby": "def f\n%s\nend",
    "rust": "m! { fn f() {\n%s\n} }",
}


def read(language, body):
    outline = load(language).parse((FRAMES[language] % body).encode(), None)
    [function] = outline.functions
    return outline, function


def tokens(language, body):
    outline, function = read(language, body)
    return outline.tokens(function)


def test_tokens_are_the_lexemes():
    assert b" ".join(tokens("go", 'go  f(a+1,"b c") // d')) == b'func f ( ) { go f ( a + 1 , "b c" ) ; }'


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("javascript", "go('a', [1,2]) // c\nreturn", 'go(\n"a",\n[1, 2,],\n);\n/* d */ return;'),
        ("javascript", "if (a) b\nelse c", "if (a) b; else c;"),
        ("javascript", "class A { a = 1\nb = 2 }", "class A { a = 1; b = 2; }"),
        ("javascript", "x = <p>a b</p>", "x = <p>\n  a\n  b\n</p>"),
        ("javascript", "x = `a\nb`", "x = `a\r\nb`"),
        ("typescript", "let a: { b: 1; c: 2 }", "let a: {\nb: 1\nc: 2;\n};"),
        ("csharp", "var a = new[] {1,2};", "var a = new[]\n{\n1, // c\n2,\n};"),
        ("csharp", "#if A\nF(1);\n#else\nG( 2 );\n#endif", "#if A\nF(1);\n#else\nG(2); // c\n#endif"),
        ("go", "a(); b(1, 2)", "a()\n\nb(\n1,\n2,\n)"),
        ("php", "go('a', [1]);", 'go("a", [1,]); # c'),
        ("ruby", "a 'x'; b", 'a("x") # c\n\nb'),
        ("ruby", "a.b.c [1]", "a\n  .b\n  .c [\n1,\n]"),
        ("ruby", "if a; b; end", "if a\n  b\nend"),
        ("rust", "go(a, (b, c));", "go(\na, /* d /* e */ */\n(b, c,),\n);"),
    ],
)
def test_layout_does_not_show(language, before, after):
    assert tokens(language, before) == tokens(language, after)


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("javascript", "return x", "return\nx"),
        ("javascript", "a\n++\nb", "a++\nb"),
        ("javascript", "if (a) b()", "if (a); b()"),
        ("javascript", "for (let a;;b) {}", "for (let a;b;) {}"),
        ("javascript", "x = [a,,]", "x = [a,]"),
        ("javascript", "x = 'a b'", "x = 'a  b'"),
        ("javascript", "x = /a b/", "x = /a  b/"),
        ("javascript", "x = <p><b/> <i/></p>", "x = <p><b/>\n<i/></p>"),
        ("javascript", "))) return x", "))) return\nx"),
        ("csharp", "F('a');", 'F("a");'),
        ("csharp", "#if A\nF();\n#endif", "#if B\nF();\n#endif"),
        ("csharp", '#if A\n#else\nF("a b");\n#endif', '#if A\n#else\nF("a  b");\n#endif'),
        ("go", "return g()", "return\ng()"),
        ("go", "type a struct { B C }", "type a struct { B\nC }"),
        ("php", "go('$a');", 'go("$a");'),
        ("php", "?>a<?php", "?> a<?php"),
        ("ruby", "a b", "a\nb"),
        ("ruby", "a -1", "a - 1"),
        ("ruby", "a [1]", "a[1]"),
        ("ruby", "a '#{b}'", 'a "#{b}"'),
        ("ruby", "a <<X\n b\nX", "a <<X\n  b\nX"),
        ("ruby", "begin\nrescue A\nend", "begin\nrescue\nA\nend"),
        ("ruby", "case a\nwhen b then c\nend", "case a\nwhen b c\nend"),
        ("rust", "let a = (b,);", "let a = (b);"),
        ("rust", "a += 1", "a -= 1"),
    ],
)
def test_meaning_shows(language, before, after):
    assert tokens(language, before) != tokens(language, after)


@pytest.mark.parametrize(
    ("language", "body", "comments", "texts"),
    [
        ("javascript", "a('//', /b c/, `${'d'}`) // e", ["// e"], ["'//'", "/b c/", "`${'d'}`"]),
        ("typescript", "let a: string /* b */", ["/* b */"], []),
        ("csharp", 'F(@"a", $"{b} c", \' \'); // d\r', ["// d"], ['@"a"', '$"{b} c"', "' '"]),
        ("go", "f(`a`, ' ') /* b */", ["/* b */"], ["`a`", "' '"]),
        ("php", "echo <<<X\n a\n X; # b\n?> c <?php", ["# b"], ["<<<X\n a\n X", "?> c <?php"]),
        ("ruby", "a <<X, :'b c' # d\n e\nX", ["# d"], [":'b c'", "\n e\nX"]),
        ("rust", '/// a\nf(r#"b"#, &\'c d);', ["/// a"], ['r#"b"#']),
    ],
)
def test_literals(language, body, comments, texts):
    outline, function = read(language, body)
    found = {True: [], False: []}
    for literal in outline.literals(function):
        found[literal.is_comment].append(outline.code[literal.start : literal.end].decode())
    assert found == {True: comments, False: texts}
