"""Check a whole build against the cases with known answers.

python bench/cases.py SHARED_FOLDER
"""

import csv
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from commits import write_table

import fixmine


def git(repo, *arguments):
    command = ["git", "-C", repo, "-c", "user.name=bench", "-c", "user.email=bench@example.org", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def known(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def built(repo, revisions, query):
    dataset = repo.with_suffix(".db")
    fixmine.build(write_table(repo.with_suffix(".csv"), {repo: revisions}), dataset, offline=True)
    with closing(sqlite3.connect(dataset)) as db:
        return db.execute(query).fetchall()


def check_functions(cases, folder):
    repo = Path(shutil.copytree(cases / "functions", folder / "functions"))
    repo.chmod(0o755)
    git(repo, "init", "--quiet")
    git(repo, "-c", "core.autocrlf=false", "add", ".")
    git(repo, "commit", "--quiet", "--message", "All cases")
    query = "SELECT path, name, CAST(start_line AS TEXT), CAST(end_line AS TEXT) FROM functions"
    found = Counter(built(repo, [git(repo, "rev-parse", "HEAD")], query))
    expected = Counter(tuple(row.values()) for row in known(cases / "functions.csv"))
    print(f"functions: {(found & expected).total()} of {expected.total()} exact, {(found - expected).total()} others")
    return found == expected


def check_commits(cases, folder):
    repo = folder / "history"
    subprocess.run([sys.executable, cases / "make-history", repo], check=True)
    expected = {}
    for row in known(cases / "history.csv"):
        expected.setdefault(row["case"], []).extend([(row["path"], row["name"], row["change"])] if row["path"] else [])
    rows = built(
        repo, list(expected), "SELECT commit_id, path, name, change FROM functions WHERE change != 'unchanged'"
    )
    wrong = []
    for case, changes in expected.items():
        commit = git(repo, "rev-parse", case)
        if sorted(row[1:] for row in rows if row[0] == commit) != sorted(changes):
            wrong.append(case)
    print(f"commits: {len(expected) - len(wrong)} of {len(expected)} right", *wrong)
    return not wrong


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(Path(sys.argv[1], "cases"), Path(scratch)) for check in (check_functions, check_commits)]
    sys.exit(not all(results))
