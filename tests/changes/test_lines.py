import pytest

from helpers.extraction import extract
from helpers.repos import FIXED, FLAWED, c_function

LOOP = c_function(
    "sum", "int total = 0;", "for (i = 0; i <= n; i++)", "\ttotal += i;", 'puts("a b");', "return - -total;"
)
PYTHON = "def f(a):\n    if a:\n        check(a,\n              1)\n        use(a)\n    return '''\n  x'''\n"


def lines(repo, path, before, after):
    (change,) = extract(repo, repo.fix(path, before, after)).changed
    return list(change.lines.removed), list(change.lines.added), list(change.lines.inserted_after)


def test_a_fix_that_only_inserts_has_no_removed_line_and_the_place_of_the_insertion(repo):
    assert lines(repo, "a.c", "\n\n" + FLAWED, "\n" + FIXED) == ([], [4], [4])


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (LOOP.replace("\tint total", "    int total").replace("i <= n", "i < n"), ([4], [4], [])),
        (LOOP.replace("\t", "  "), ([], [], [])),
        (LOOP.replace("total = 0", "total=0").replace("{\n", "{\n\n"), ([], [], [])),
        (LOOP.replace("n; i++", "n;\n\t\ti++").replace('"a b"', '"c"'), ([6], [7], [])),
        (LOOP.replace('"a b"', '"a  b"'), ([6], [6], [])),
        (LOOP.replace("- -total", "--total"), ([7], [7], [])),
        (LOOP.replace('\tputs("a b");\n', ""), ([6], [], [])),
    ],
)
def test_layout_alone_makes_no_changed_line(repo, after, expected):
    assert lines(repo, "a.c", LOOP, after) == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (PYTHON.replace("        use", "    use"), ([5], [5], [])),
        (PYTHON.replace("    ", "\t"), ([], [], [])),
        (PYTHON.replace("              1", "  1"), ([], [], [])),
        (PYTHON.replace("  x", "   x"), ([7], [7], [])),
    ],
)
def test_in_python_only_indentation_with_a_meaning_counts(repo, after, expected):
    assert lines(repo, "a.py", PYTHON, after) == expected


def test_each_side_of_a_fix_with_two_near_hunks_is_an_exact_slice(repo):
    body = ["a();", "b();", "c();", "d();", "e();"]
    old, new = c_function("f", *body), c_function("f", "x();", *body[1:4], "y();")
    (change,) = extract(repo, repo.fix("a.c", f"int n;\n{old}int m;\n", f"int n;\n{new}int m;\n")).changed
    assert (change.before.code, change.after.code) == (old.encode()[:-1], new.encode()[:-1])
    assert (change.before.start_line, change.before.end_line, list(change.lines.removed)) == (2, 9, [4, 8])


def test_a_method_keeps_its_indentation_unless_other_code_shares_the_line(repo):
    commit = repo.commit({"A.java": "class A { void a() {} void b() {}\n    void c() {\n    }\n}"})
    assert [f.after.code for f in extract(repo, commit).changed] == [
        b"void a() {}",
        b"void b() {}",
        b"    void c() {\n    }",
    ]
