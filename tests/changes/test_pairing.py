import random

import pytest

from helpers.extraction import changes, extract
from helpers.repos import c_function

SUM = c_function("sum", "int total = 0;", "while (i--)", "\ttotal += table[i];", "return total & mask;")
WIPE = c_function("wipe", "memset(table, 0, i);", "barrier();", "return 0;")
KIND = c_function("kind", "return table[i] >> 4;")
ARMS = "#ifdef A\n{}#else\n{}#endif\n"
OVERLOAD = "void W::put({}) {{\n  {}\n}}\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (SUM + WIPE, WIPE + SUM, []),
        (SUM + WIPE, SUM + "static int seen;\n" + WIPE, []),
        ("/* One. */\n" + SUM, "/* Two. */\n" + SUM, []),
        ("#define N 1\n" + SUM, "#define N 2\n" + SUM, []),
        (SUM, SUM.replace("\n", "\r\n"), []),
        (SUM + WIPE, SUM + KIND + WIPE, [("kind", "added")]),
        (SUM + KIND + WIPE, SUM + WIPE, [("kind", "removed")]),
        (SUM + WIPE, SUM + "static " + WIPE, [("wipe", "modified")]),
        (SUM + WIPE, (SUM.replace("i--", "i-- > 0") + WIPE).replace("\n", "\r\n"), [("sum", "modified")]),
        (SUM + WIPE, WIPE + SUM.replace("int i", "size_t i"), [("sum", "modified")]),
        (SUM, SUM.replace("sum(", "checksum(").replace("int total", "long total"), [("sum", "modified")]),
        (SUM, c_function("sum", "abort();"), [("sum", "modified")]),
        (SUM, WIPE, [("sum", "removed"), ("wipe", "added")]),
        (c_function("one", "return 1;"), c_function("two", "return 2;"), [("one", "removed"), ("two", "added")]),
    ],
)
def test_functions_are_paired_by_identity(repo, before, after, expected):
    assert changes(repo, repo.fix("a.c", before, after)) == expected


@pytest.mark.parametrize("edited", [0, 1])
def test_the_edited_one_of_two_equal_arms_is_the_modified_one(repo, edited):
    arms = [KIND, KIND]
    arms[edited] = KIND.replace("4", "5")
    (change,) = extract(repo, repo.fix("a.c", ARMS.format(KIND, KIND), ARMS.format(*arms))).changed
    assert change.before.start_line == change.after.start_line == [2, 7][edited]


def test_a_new_overload_does_not_take_an_edited_ones_place(repo):
    before = OVERLOAD.format("int v", "out.push(v);") + OVERLOAD.format("char *s", "while (*s) put(*s++);")
    after = OVERLOAD.format("long v", "out.push(v);") + before.replace("(*s)", "(s && *s)")
    found = {str(f.change): f.subject.code for f in extract(repo, repo.fix("w.cpp", before, after)).changed}
    assert found.keys() == {"modified", "added"}
    assert b"char *s" in found["modified"]
    assert b"long v" in found["added"]


def test_overloads_whose_signatures_all_change_are_paired_by_their_bodies(repo):
    bodies = ["out.push(v); flush(out);", "while (*v) log(*v++, level);"]
    before = OVERLOAD.format("int v", bodies[0]) + OVERLOAD.format("char *v", bodies[1])
    after = OVERLOAD.format("const char *v", bodies[1]) + OVERLOAD.format("long v", bodies[0])
    changed = extract(repo, repo.fix("w.cpp", before, after)).changed
    assert sorted((f.before.start_line, f.after.start_line) for f in changed) == [(1, 4), (4, 1)]


def test_an_overload_keeps_its_identity_when_its_modifiers_change_and_its_body_moves(repo):
    body = "{ this.map = check(map); this.size = 4; }"
    before, after = (
        f"class A {{ public A(Map map) {body} }}",
        f"class A {{ A(Map map) {{ this(map, 0); }}\n A(Map map, int n) {body} }}",
    )
    found = {str(f.change): f.after.start_line for f in extract(repo, repo.fix("A.java", before, after)).changed}
    assert found == {"modified": 1, "added": 2}


def test_in_a_renamed_scope_the_same_name_comes_before_a_likelier_body(repo):
    before = "mod a { fn open() { let s = connect(fd); let t = split(s); wrap(t, one, two) } }"
    after = "mod b { fn pipe() { let s = connect(fd); let t = split(s); t }"
    after += " fn open() { let t = pipe(); wrap(t, one, two) } }"
    assert changes(repo, repo.fix("a.rs", before, after)) == [("a::open", "modified"), ("b::pipe", "added")]


def test_the_same_name_in_two_classes_is_two_functions(repo):
    code = "class A:\n    def ok(self):\n        return 1\nclass B:\n    def ok(self):\n        return {}\n"
    assert changes(repo, repo.fix("a.py", code.format(1), code.format(2))) == [("B.ok", "modified")]


def test_renaming_a_class_changes_none_of_its_methods(repo):
    code = "class {}:\n    def ok(self):\n        return 1\n"
    assert changes(repo, repo.fix("a.py", code.format("A"), code.format("B"))) == []


@pytest.mark.parametrize(("moved", "expected"), [(SUM, []), (SUM.replace("mask", "255"), [("sum", "modified")])])
def test_a_function_is_followed_into_another_file(repo, moved, expected):
    repo.commit({"a.c": SUM + WIPE, "b.c": KIND})
    assert changes(repo, repo.commit({"a.c": WIPE, "b.c": KIND + moved})) == expected


def test_random_moves_edits_and_insertions_are_each_found(repo):
    chance = random.Random(7)
    functions = {f"f{n}": c_function(f"f{n}", f"return v{n};") for n in range(12)}
    versions, expected = [{"a.c": "".join(functions.values())}], []
    for step in range(40):
        edited, removed = chance.sample(sorted(functions), 2)
        functions[edited] = functions[edited].replace("{\n", f"{{\n\tcheck{step}();\n")
        del functions[removed]
        functions[f"g{step}"] = c_function(f"g{step}", f"return w{step};")
        versions.append({"a.c": "\n".join(chance.sample(list(functions.values()), len(functions)))})
        expected.append(sorted([(edited, "modified"), (removed, "removed"), (f"g{step}", "added")]))
    assert [changes(repo, commit) for commit in repo.commits(versions)[1:]] == expected
