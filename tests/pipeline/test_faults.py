"""Whatever goes wrong costs only itself."""

import resource
import signal
import subprocess
import sys
import textwrap

import pytest

import fixmine
from fixmine import limits

from helpers.datasets import dump, run
from helpers.repos import FIXED, FLAWED, c_function


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    """Make the workers run a statement whenever they parse a file that holds the word BOOM."""

    def install(statement):
        folder = tmp_path / "sabotage"
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(
            textwrap.dedent(f"""
                import ctypes, os, time
                from fixmine.syntax.scanning.braces import BraceScanner
                real = BraceScanner.parse
                def parse(self, code, like=None):
                    if b"BOOM" in code:
                        {statement}
                    return real(self, code, like)
                BraceScanner.parse = parse
            """)
        )
        monkeypatch.syspath_prepend(folder)

    return install


@pytest.fixture
def history(project):
    """Three batches' worth of fixes."""
    padding = f'char *padding = "{"x" * 60_000}";\n'
    return project.table(
        *project.repo.commits([{"a.c": padding + c_function("f", f"return {n};")} for n in range(120)])
    )


@pytest.mark.parametrize(
    ("statement", "reason"),
    [("ctypes.string_at(0)", "parser-crash"), ("time.sleep(600)", "parser-crash"), ("1 / 0", "internal-error")],
)
def test_a_parser_that_crashes_hangs_or_raises_costs_one_file(project, sabotage, monkeypatch, statement, reason):
    monkeypatch.setattr(limits, "BATCH_SECONDS", 4 if "sleep" in statement else 600)
    sabotage(statement)
    project.repo.commit({"a.c": FLAWED, "c.c": FLAWED})
    commits = project.repo.commits([{"a.c": FIXED, "b.c": "int BOOM;"}, {"c.c": FIXED}])
    project.build(project.table(*commits))
    assert project.rows("SELECT commit_id, path, reason FROM skipped") == [(commits[0], "b.c", reason)]
    assert sorted(project.rows("SELECT path FROM functions")) == [("a.c",), ("c.c",)]
    assert project.rows("SELECT code_after FROM files WHERE path = 'b.c'") == [("int BOOM;",)]


def test_a_worker_that_dies_once_costs_nothing(project, sabotage, tmp_path):
    sabotage(
        f"os.path.exists({str(tmp_path / 'died')!r}) or os.mkdir({str(tmp_path / 'died')!r}) or os.kill(os.getpid(), 9)"
    )
    project.build(project.table(project.repo.fix("a.c", FLAWED, FIXED + "int BOOM;")))
    assert (tmp_path / "died").exists()
    assert (project.labels(), project.skips()) == ({"pick": "vulnerable"}, [])


def test_a_commit_of_3000_files_is_a_skip_that_names_the_limit(project):
    huge = project.repo.commit({f"gen/{n}.c": f"int v{n};" for n in range(3000)})
    project.build(project.advisory("GHSA-1", huge, project.repo.fix("a.c", FLAWED, FIXED)))
    assert project.rows("SELECT source, commit_id, reason, detail FROM skipped") == [
        ("GHSA-1", huge, "too-many-files", "It changes more files than the limit of 1,000 per commit.")
    ]
    assert project.labels() == {"pick": "vulnerable"}


def test_a_broken_advisory_or_repository_costs_only_itself(project):
    (project.folder / "broken.json").write_text('{"id": "GHSA-2", "affected": [')
    damaged = project.clone("https://github.com/acme/damaged")
    (damaged.path / "config").write_text("[core")
    table = project.table(project.repo.fix("a.c", FLAWED, FIXED), ("https://github.com/acme/damaged", "a" * 40))
    project.build(project.folder / "broken.json", table)
    assert (project.labels(), project.skips()) == ({"pick": "vulnerable"}, ["bad-json", "unreadable-clone"])


INTERRUPTED = """
import os, sys, fixmine.cli.app, fixmine.store.labels as labels
calls, real = iter(range(int(sys.argv.pop(1)), -1, -1)), labels.put_assessment
signal = int(sys.argv.pop(1))
def put_assessment(*arguments):
    real(*arguments)
    if not next(calls):
        os.kill(os.getpid(), signal)
labels.put_assessment = put_assessment
fixmine.cli.app.main()
"""


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
@pytest.mark.parametrize(("after", "stored"), [(0, 0), (70, 50)])
def test_a_run_killed_inside_a_transaction_ends_like_a_clean_one(project, history, how, code, after, stored):
    arguments = [after, int(how), "build", history, "-o", project.dataset, "--offline", "-j1"]
    killed = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, *map(str, arguments)],
        capture_output=True,
        check=False,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (killed.returncode, b"Traceback" in killed.stderr) == (code, False)
    assert fixmine.show(project.dataset).commits == stored
    assert project.build(history).commits_new == 120 - stored
    project.build(history, dataset=project.folder / "clean.db")
    assert dump(project.dataset) == dump(project.folder / "clean.db")
    assert [path.name for path in project.folder.glob("data.db*")] == ["data.db"]


@pytest.mark.parametrize(("share_that_fits", "stores_some"), [(0.001, False), (0.7, True)])
def test_a_full_disk_loses_nothing(project, history, share_that_fits, stores_some):
    clean = project.folder / "clean.db"
    project.build(history, dataset=clean)
    room = int(clean.stat().st_size * share_that_fits)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    full = run("build", history, "-o", project.dataset, "--offline", "-j1", preexec_fn=fill_the_disk)
    assert (full.returncode, "is full" in full.stderr, "Traceback" in full.stderr) == (1, True, False)
    assert project.rows("PRAGMA integrity_check") == [("ok",)]
    assert (project.build(history).commits_new < 120) == stores_some
    assert dump(project.dataset) == dump(clean)


def test_a_second_writer_is_refused_while_readers_go_on(project, history):
    others = []

    def meanwhile(_stage, done, _total):
        if done == 50:
            with pytest.raises(fixmine.DatasetBusyError):
                project.build(history)
            others.extend([run("build", history, "-o", project.dataset, "--offline"), run("show", project.dataset)])

    assert project.build(history, progress=meanwhile).summary.commits == 120
    writer, reader = others
    assert (writer.returncode, "Another fixmine job" in writer.stderr) == (1, True)
    assert (reader.returncode, "Commits           50" in reader.stdout) == (0, True)


def test_a_script_needs_no_main_guard_and_workers_import_nothing_from_the_working_folder(project, tmp_path):
    table = project.table(project.repo.fix("a.c", FLAWED, FIXED))
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/pygit2.py").write_text("raise SystemExit('imported')")
    script = tmp_path / "script.py"
    script.write_text(f"import fixmine\nprint(fixmine.build({str(table)!r}, 'x.db', jobs=2, offline=True).commits_new)")
    done = subprocess.run([sys.executable, script], cwd=tmp_path / "checkout", capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"1\n", b"")
