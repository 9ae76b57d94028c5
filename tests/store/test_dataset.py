import json
import random
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

import fixmine

from helpers.datasets import URL, dump, rows
from helpers.repos import FIXED, FLAWED, c_function

CONTRACT = {
    "advisories": "id aliases published_at description cwes cvss_vector cvss_score",
    "commits": "repo commit_id parent_id advisories found_by message committed_at introduced_by",
    "files": "repo commit_id path path_after language role code_before code_after diff label outdated",
    "functions": """id repo commit_id path language name qualified_name change start_line end_line code_before
        code_after leading_comment removed_lines added_lines kind score label reason superseded_by""",
    "comments": "function_id side leading start_line text",
    "evidence": "repo commit_id path function_id side annotator variant version value detail",
    "calls": "function_id direction depth parent path name start_line code certain",
    "skipped": "source repo commit_id path reason detail",
}


@pytest.fixture
def table(project):
    return project.table(project.repo.fix("a.c", FLAWED, FIXED))


def test_the_views_have_the_promised_columns(project, table):
    project.build(table)
    for view, columns in CONTRACT.items():
        assert {row[1] for row in project.rows(f"PRAGMA table_info({view})")} >= set(columns.split())


def test_a_fix_fills_every_view(project):
    idle = "// Does nothing.\n" + c_function("idle", "return 0;")
    after = "/* Picks safely. */\n" + FIXED.replace("0;", "0; /* too far */") + idle
    introduced, commit = project.repo.commits([{"a.c": "/* Picks. */\n" + FLAWED + idle}, {"a.c": after}], "Check i\n")
    events = [{"introduced": introduced}, {"fixed": commit}]
    vector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"
    project.build(
        project.advisory(
            "GHSA-1",
            aliases=["CVE-2024-1000"],
            published="2024-01-02T03:04:05+01:00",
            details="Too far.",
            severity=[{"type": "CVSS_V3", "score": vector}],
            database_specific={"cwe_ids": ["CWE-125"]},
            affected=[{"ranges": [{"type": "GIT", "repo": URL, "events": events}]}],
        )
    )
    assert project.rows(f"SELECT {', '.join(CONTRACT['advisories'].split())} FROM advisories") == [
        ("CVE-2024-1000", '["GHSA-1"]', "2024-01-02T02:04:05Z", "Too far.", '["CWE-125"]', vector, 9.8)
    ]
    assert project.rows("SELECT id, name, mitigations != '' FROM cwes") == [("CWE-125", "Out-of-bounds Read", 1)]
    assert project.rows(f"SELECT {', '.join(CONTRACT['commits'].split())} FROM commits") == [
        (URL, commit, introduced, '["CVE-2024-1000"]', "range", "Check i", "2020-09-13T12:28:40Z", introduced)
    ]
    assert project.rows("SELECT code_after, outdated FROM files") == [(after, None)]
    assert project.rows("SELECT name, change, start_line, end_line, leading_comment, added_lines FROM functions") == [
        ("pick", "modified", 2, 5, "/* Picks. */", "[4]"),
        ("idle", "unchanged", 7, 10, "// Does nothing.", "[]"),
    ]
    assert project.rows("SELECT side, leading, start_line, text FROM comments ORDER BY 1, 3") == [
        ("after", 1, 1, "/* Picks safely. */"),
        ("after", 0, 4, "/* too far */"),
        ("before", 1, 1, "/* Picks. */"),
        ("before", 1, 6, "// Does nothing."),
    ]
    assert project.rows(
        "SELECT name, value FROM evidence JOIN functions ON id = function_id WHERE annotator = 'onefunc'"
    ) == [("pick", 1)]


def test_an_unknown_cwe_and_a_missing_score_are_kept_as_given(project):
    commit = project.repo.fix("a.c", FLAWED, FIXED)
    project.build(project.advisory("GHSA-1", commit, database_specific={"cwe_ids": ["CWE-999999"]}))
    assert project.rows("SELECT cwes, cvss_vector, cvss_score FROM advisories") == [('["CWE-999999"]', None, None)]
    assert project.rows("SELECT id, name FROM cwes") == [("CWE-999999", None)]


def test_one_latin1_byte_makes_the_two_sides_differ(project):
    code = b'int f(void) { return puts("caf%b \xc3\xa9"); }'
    project.build(project.table(project.repo.fix(b"caf\xe9.c", code % b"\xe9", code % b"\xe8")))
    assert project.rows("SELECT path, code_before, code_after FROM functions") == [
        (r"caf\xe9.c", r'int f(void) { return puts("caf\xe9 é"); }', r'int f(void) { return puts("caf\xe8 é"); }')
    ]


def test_a_nul_late_in_a_file_is_kept(project):
    before, after = (f"/*{' ' * 9000}*/\nint f(void) {{ return '\0' + {n}; }}" for n in (1, 2))
    project.build(project.table(project.repo.fix("a.c", before, after)))
    assert project.rows("SELECT code_before, code_after FROM files") == [(before, after)]


def test_an_id_depends_on_nothing_of_this_machine_and_never_changes(project, repo):
    commit = project.repo.fix("a.c", FLAWED, FIXED)
    assert repo.fix("a.c", FLAWED, FIXED) == commit
    project.build(project.table(commit))
    project.build(project.table(commit, repo=repo.path), dataset=project.folder / "local.db")
    assert project.rows("SELECT id FROM functions") == rows(project.folder / "local.db", "SELECT id FROM functions")
    assert project.rows("SELECT id FROM functions") == [("37fb07b229-cec7e561b7fff3",)]


def test_a_finished_build_leaves_one_file_that_is_safe_to_copy(project, table):
    project.build(table, dataset=project.folder / "out/data.db")
    assert [path.name for path in (project.folder / "out").iterdir()] == ["data.db"]
    assert rows(project.folder / "out/data.db", "PRAGMA journal_mode") == [("delete",)]


def test_the_file_is_complete_even_if_a_notebook_keeps_it_open(project, table):
    project.build(table)
    later = project.table(project.repo.fix("b.c", FLAWED, FIXED), name="later.csv")
    with closing(sqlite3.connect(project.dataset)) as reader:
        seen = []
        project.build(later, progress=lambda *_: seen.append(reader.execute("SELECT count(*) FROM commits").fetchall()))
        copy = shutil.copy(project.dataset, project.folder / "copy.db")
    assert (seen[0], seen[-1]) == ([(1,)], [(2,)])
    assert dump(copy) == dump(project.dataset)


def make_foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE mine (x)")


@pytest.mark.parametrize(
    "make", [make_foreign, *(lambda p, t=t: p.write_text(t) for t in ("x", "notes", json.dumps([1] * 999)))]
)
def test_a_file_that_is_no_dataset_is_refused_and_untouched(project, table, make):
    make(project.dataset)
    content = project.dataset.read_bytes()
    for attempt in (lambda: project.build(table), lambda: fixmine.show(project.dataset)):
        with pytest.raises(fixmine.DatasetError, match="not a fixmine dataset"):
            attempt()
    assert project.dataset.read_bytes() == content


def test_a_newer_format_is_refused_and_untouched(project, table):
    project.build(table)
    project.rows("PRAGMA user_version = 999")
    content = project.dataset.read_bytes()
    for attempt in (lambda: project.build(table), lambda: fixmine.export(project.dataset, project.folder / "a.csv")):
        with pytest.raises(fixmine.DatasetError, match="newer fixmine: its format is 999"):
            attempt()
    assert project.dataset.read_bytes() == content


def test_a_copy_that_was_cut_short_is_called_damaged(project, table):
    project.build(table)
    project.dataset.write_bytes(project.dataset.read_bytes()[:50_000])
    with pytest.raises(fixmine.DatasetError, match="damaged"):
        fixmine.show(project.dataset)


def test_reading_a_missing_dataset_does_not_create_it(project):
    with pytest.raises(fixmine.DatasetError, match="no dataset"):
        fixmine.show(project.dataset)
    assert not project.dataset.exists()


def test_both_texts_of_every_file_are_exact(project):
    chance = random.Random(5)
    pieces = [b"a\n", b"\n", b"\r\n", b"\xc3\xa9", b"\xc3", b"\xe9\n", "\U0001f600\n".encode(), b"b"]
    versions = [b""]
    for _ in range(80):
        start, end = sorted(chance.randint(0, len(versions[-1])) for _ in range(2))
        middle = b"".join(chance.choices(pieces, k=chance.randrange(1, 9)))
        versions.append(versions[-1][:start] + middle + versions[-1][end:])
    project.build(project.table(*project.repo.commits([{"a.txt": version} for version in versions])[1:]))
    texts = [version.decode("utf-8", "backslashreplace") for version in versions]
    query = "SELECT code_before, code_after FROM files JOIN commits USING (commit_id) ORDER BY committed_at"
    assert project.rows(query) == [pair for pair in pairwise(texts) if pair[0] != pair[1]]
