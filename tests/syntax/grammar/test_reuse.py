"""An outline made with the help of another version is the one made without."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fixmine.syntax.grammar.edits import differences
from fixmine.syntax.languages import load

# A file's start, the members that fill it, and its end.
FILES = {
    "javascript": (
        "describe('a', () => {\n",
        ["/* Doc. */\nfunction f%d(a) {\n  return `${a}`\n}\n", "const g%d = () => <b>a</b>\n// c\n",
         "x.y = {\n  m%d() {},\n  n: (a: ?T) => a / 2,\n};\n", "p.then(() => %d).catch(() => {});\n"],
        "});\n",
    ),
    "typescript": (
        "class A {\n",
        ["  // Doc.\n  @X()\n  f%d(a: T) {\n    return <T>a;\n  }\n", "  g%d = () => 1;\n", "  n%d = 1\n"],
        "}\n",
    ),
    "csharp": (
        "class A {\n",
        ["  /* Doc. */\n  [Test]\n  void F%d() {\n    G(@\"a\");\n  }\n", "  int P%d { get => 1; }\n",
         "#if X\n  int G%d() => 1;\n#else\n  int H() => 2;\n#endif\n"],
        "}\n",
    ),
    "go": (
        "package p\n",
        ["// Doc.\nfunc (a *A) f%d() {\n\tg(`a`)\n}\n", "var v%d = T{\n\tRun: func() {},\n}\n"],
        "",
    ),
    "php": (
        "<?php\nclass A {\n",
        ["  /** Doc. */\n  function f%d() {\n    echo <<<X\n    a\n    X;\n  }\n",
         "  function g%d() { ?> a <?php }\n"],
        "}\n",
    ),
    "ruby": (
        "class A\n",
        ["  # Doc.\n  def f%d(a)\n    g <<~X\n      a\n    X\n  end\n", "  get '/%d' do\n    a /2\n  end\n",
         "  private def g%d = 1\n"],
        "end\n",
    ),
    "rust": (
        "mod a {\n",
        ["  /// Doc.\n  #[test]\n  fn f%d() {\n    g(r#\"a\"#);\n  }\n", "  m! { fn g%d() {} }\n",
         "  impl A {\n    /* c */\n    fn h%d() {}\n  }\n"],
        "}\n",
    ),
}  # fmt: skip
INSERTS = ["", " ", "\n", "x", "1", ";", "{", "}", "(", '"', "/*", "*/", "//", "#", "é", "end\n", "// c\n"]


@st.composite
def histories(draw, language):
    start, members, end = FILES[language]
    member = st.builds(str.__mod__, st.sampled_from(members), st.integers(0, 12))
    parts = [start, *draw(st.lists(member, min_size=3, max_size=14)), end]
    versions = ["".join(parts)]
    for _ in range(3):
        for _ in range(draw(st.integers(1, 3))):
            index = draw(st.integers(0, len(parts) - 1))
            if index and draw(st.booleans()):
                parts[index:index] = [draw(member)]
            else:
                part = parts[index]
                cut = draw(st.integers(0, len(part)))
                parts[index] = part[:cut] + draw(st.sampled_from(INSERTS)) + part[cut + draw(st.integers(0, 2)) :]
        versions.append("".join(parts))
    return [version.encode() for version in versions]


def contents(outline):
    return [(each, outline.literals(each), outline.tokens(each)) for each in outline.functions]


@pytest.mark.parametrize("language", FILES)
@settings(max_examples=40)
@given(data=st.data())
def test_like_changes_nothing(language, data):
    parse = load(language).parse
    versions = data.draw(histories(language))
    outlines = [None]
    for code in versions:
        outlines.append(parse(code, outlines[-1]))
    for code, outline in zip(versions, outlines[1:], strict=True):
        assert contents(outline) == contents(parse(code, None))


@given(st.lists(st.tuples(st.integers(0, 399), st.integers(0, 3), st.binary(max_size=4)), max_size=8))
def test_differences_turn_the_old_text_into_the_new(edits):
    lines = [b"line %d\n" % number for number in range(400)]
    old = b"".join(lines)
    for index, length, insert in edits:
        lines[index : index + length] = [insert]
    new = b"".join(lines)
    patched = bytearray(old)
    for old_start, old_end, start, end in differences(old, new):
        patched[start : start + old_end - old_start] = new[start:end]
    assert patched == new


def test_distant_edits_stay_apart():
    old = b"".join(b"line %d\n" % number for number in range(400))
    new = old.replace(b"line 3\n", b"x\n").replace(b"line 390\n", b"y\n")
    assert [new[start:end] for _, _, start, end in differences(old, new)] == [b"x", b"y"]


def test_an_unchanged_function_keeps_its_record_and_the_predecessor_is_let_go():
    parse = load("go").parse
    before = parse(b"package p\nfunc a() {}\nfunc b() {}\n", None)
    references = [sys.getrefcount(each) for each in (before, before.parse, before.records)]
    after = parse(b"package p\nfunc a() {}\nfunc b() { c() }\n", before)
    assert after.functions[0] is before.functions[0]
    assert [sys.getrefcount(each) for each in (before, before.parse, before.records)] == references


def test_the_outline_of_another_language_is_no_help():
    like = load("javascript").parse(b"function f() {}", None)
    assert load("php").parse(like.code, like).functions == []
