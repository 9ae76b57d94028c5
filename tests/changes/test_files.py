import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.git.diffs import unified_diff

from helpers.extraction import changes, extract
from helpers.repos import FIXED, FLAWED, c_function

OTHERS = "".join(c_function(f"f{n}", f"return {n};") for n in range(5))


def files(commit):
    return [(file.path, file.after and file.after.path, str(file.change), file.omitted) for file in commit.files]


def test_a_root_commit_is_compared_with_nothing(repo):
    assert changes(repo, repo.commit({"a.c": FLAWED})) == [("pick", "added")]


def test_a_merge_is_compared_with_its_first_parent(repo):
    base = repo.commit({"a.c": FLAWED, "b.c": OTHERS})
    side = repo.commit({"a.c": FIXED}, ref="refs/heads/side")
    first = repo.commit({"b.c": OTHERS.replace("3;", "9;")}, parents=[base])
    assert changes(repo, repo.commit({"a.c": FIXED}, parents=[first, side])) == [("pick", "modified")]


def test_renames_are_followed_with_and_without_an_edit(repo):
    repo.commit({"a.c": OTHERS + FLAWED, "x.c": "int x;\n", "gone.c": "int gone;\n"})
    new = {"src/b.c": OTHERS + FIXED, "y.c": "int x;\n", "new.c": "long fresh;\n"}
    commit = repo.commit({"a.c": None, "x.c": None, "gone.c": None} | new)
    assert changes(repo, commit) == [("pick", "modified")]
    assert files(extract(repo, commit)) == [
        ("a.c", "src/b.c", "modified", None),
        ("gone.c", None, "removed", None),
        ("new.c", "new.c", "added", None),
        ("x.c", "y.c", "unchanged", None),
    ]


def test_many_renames_with_edits_each_find_their_own_file(repo):
    old = {f"old/a{n}.c": c_function(f"f{n}", f"one({n});", f"two({n});", f"three({n});") for n in range(100)}
    new = {path.replace("old/a", "new/b"): code.replace("two(", "safe_two(") for path, code in old.items()}
    repo.commit(old)
    commit = extract(repo, repo.commit(dict.fromkeys(old) | new))
    assert {file.path: file.after.path for file in commit.files} == dict(zip(old, new, strict=True))


def test_what_is_not_text_is_listed_without_functions(repo):
    repo.commit({"run.c": FLAWED})
    odd = {"logo.png": b"\0" + FIXED.encode(), "link.c": ("120000", FIXED), "lib.js": ("160000", "1" * 40)}
    commit = extract(repo, repo.commit(odd | {"run.c": ("100755", FLAWED)}))
    assert {file.path: file.omitted for file in commit.files} == {
        "lib.js": "submodule",
        "link.c": "symlink",
        "logo.png": "binary",
        "run.c": None,
    }
    assert (commit.changed, commit.skips) == ([], [])


def test_source_code_that_looks_binary_leaves_a_skip(repo):
    commit = extract(repo, repo.commit({"A.cs": "class A { void F() {} }".encode("utf-16")}))
    assert [(skip.path, skip.reason) for skip in commit.skips] == [("A.cs", "binary")]


def test_source_code_whose_lines_end_in_cr_alone_leaves_a_skip(repo):
    commit = extract(repo, repo.commit({"a.c": "// Old.\r" + FLAWED.replace("\n", "\r")}))
    assert [skip.reason for skip in commit.skips] == ["unparsable"]


def test_a_file_may_become_a_folder(repo):
    repo.commit({"a": "text\n"})
    assert [file[0] for file in files(extract(repo, repo.commit({"a": None, "a/b.c": FLAWED})))] == ["a", "a/b.c"]


def test_attributes_do_not_hide_a_diff(repo):
    (repo.path / "info").mkdir()
    (repo.path / "info/attributes").write_text("* -diff\n")
    repo.commit({".gitattributes": "* -diff\n"})
    (file,) = extract(repo, repo.fix("a.c", FLAWED, FIXED)).files
    assert file.diff == b"@@ -1,4 +1,5 @@\n int pick(int i)\n {\n+\tif (i > 7) return 0;\n \treturn table[i];\n }\n"


@pytest.mark.parametrize("lost", ["sub/b.c", "sub"])
def test_a_missing_blob_or_folder_costs_only_itself(repo, lost):
    repo.commit({"a.c": FLAWED, "sub/b.c": OTHERS})
    commit_id = repo.commit({"a.c": FIXED, "sub/b.c": OTHERS + "\n"})
    repo.lose(f"{commit_id}:{lost}")
    assert changes(repo, commit_id) == [("pick", "modified")]
    assert [(skip.path.rstrip("/"), skip.reason) for skip in extract(repo, commit_id).skips] == [
        (lost, "missing-object")
    ]


def test_a_file_over_the_size_limit_costs_only_itself(repo):
    repo.commit({"a.c": FLAWED})
    commit = extract(repo, repo.commit({"a.c": FIXED, "big.c": b" " * (limits.FILE_BYTES + 1)}))
    assert [function.subject.function.name for function in commit.changed] == ["pick"]
    assert [(skip.reason, "16 MiB" in skip.detail) for skip in commit.skips] == [("file-too-large", True)]


def test_a_commit_over_the_size_limit_is_refused(repo, monkeypatch):
    monkeypatch.setattr(limits, "BYTES_PER_COMMIT", 100)
    with pytest.raises(UnusableError, match="per commit"):
        extract(repo, repo.commit({"a.c": OTHERS}))


@pytest.mark.parametrize("leaf", ["file", "empty folder"])
def test_a_tree_that_unfolds_to_a_billion_entries_is_refused(repo, leaf):
    blob = repo.git("hash-object", "-w", "--stdin", stdin=b"x")
    tree = repo.git("mktree", stdin=f"100644 blob {blob}\tf\n".encode() if leaf == "file" else b"")
    for _ in range(9):
        tree = repo.git("mktree", stdin="".join(f"040000 tree {tree}\td{n}\n" for n in range(10)).encode())
    commit_id = repo.git("-c", "user.name=T", "-c", "user.email=t@example.org", "commit-tree", "-m", "x", tree)
    with pytest.raises(UnusableError, match="limit of 1,000"):
        extract(repo, commit_id)


def test_folders_nested_past_the_limit_are_refused(repo):
    with pytest.raises(UnusableError, match="nest deeper"):
        extract(repo, repo.commit({"d/" * (limits.TREE_DEPTH + 1) + "a.c": FLAWED}))


@pytest.mark.parametrize(("functions", "other_lines"), [(500, 0), (5000, 9000)])
def test_minified_code_is_kept_as_a_file_only(repo, functions, other_lines):
    commit = extract(repo, repo.commit({"app.js": "function a(){return 1}" * functions + "\n" * other_lines}))
    assert ([file.path for file in commit.files], commit.changed) == (["app.js"], [])
    assert [skip.reason for skip in commit.skips] == ["minified"]


@pytest.mark.parametrize(
    ("message", "encoding", "expected"),
    [(b"d\xe9bord", "ISO-8859-1", "débord"), (b"d\xe9bord", None, r"d\xe9bord"), (b"ok", "no-such-codec", "ok")],
)
def test_a_message_is_read_in_its_declared_encoding(repo, message, encoding, expected):
    assert extract(repo, repo.commit({}, message, encoding=encoding)).header.message == expected


LINES = st.lists(
    st.sampled_from([b"int f()\n", b"{\n", b"}\n", b"\n", b"\tx();\r\n", b"@@ -1 +1 @@\n", b"\xe9\xc3\xa9\n", b"end"]),
    max_size=8,
).map(b"".join)


def patched(before, diff):
    """Apply a diff, checking each line that it quotes."""
    old, new, position = before.splitlines(keepends=True), [], 0
    for line in diff.replace(b"\n\\ No newline at end of file\n", b"\0\n").split(b"\n")[:-1]:
        text = line[1:-1] if line.endswith(b"\0") else line[1:] + b"\n"
        if header := re.match(rb"@@ -(\d+)(,0)?\S* \+(\d+)(,0)?", line):
            start = int(header[1]) - (not header[2])
            new += old[position:start]
            position = start
            assert len(new) == int(header[3]) - (not header[4])
            continue
        if not line.startswith(b"+"):
            assert old[position] == text
            position += 1
        new += [] if line.startswith(b"-") else [text]
    return b"".join(new + old[position:])


@given(LINES, LINES, LINES, LINES, st.integers(0, 9), st.integers(0, 9))
def test_a_diff_of_the_middle_alone_turns_the_whole_file_into_its_new_version(start, old, new, end, above, below):
    before, after = (start * above + middle + end * below for middle in (old, new))
    assert patched(before, unified_diff(before, after)) == after


def test_a_diff_far_into_a_file_is_the_one_that_git_prints(repo):
    before = OTHERS + c_function("long_one", *(f"step({n});" for n in range(99))) + OTHERS
    commit = repo.fix("a.c", before, before.replace("step(50)", "check(50)").replace("step(70);\n", ""))
    (file,) = extract(repo, commit).files
    assert b"@@ int long_one(int i)\n" in file.diff
    assert repo.git("diff", f"{commit}~", commit).endswith(file.diff.decode().strip())
