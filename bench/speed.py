"""Processor time of a whole `fixmine build -j 1` beside PyDriller's `changed_methods`, on the same commits.

python bench/speed.py CLONE... [--commits 300] [--runs 5] [--no-peer]

Both are timed as whole processes, with the processes that they start. Commits that fixmine would refuse as
too large are left out for both, so that refusing them wins no time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from sqlite3 import connect

import measure
from commits import sample_commits, write_table

PEER = """
import sys, pydriller
git = pydriller.Git(sys.argv[1])
print(sum(len(file.changed_methods) for commit in sys.argv[2:] for file in git.get_commit(commit).modified_files))
"""


def whole_commits(clone: Path, count: int, folder: Path) -> list[str]:
    """Those of which the clone holds every object, since PyDriller stops at the first that is missing."""
    candidates = sample_commits(clone, count + count // 5)
    table = write_table(folder / "candidates.csv", {clone: candidates})
    measure.build(table, jobs=2)
    with closing(connect(table.with_suffix(".db"))) as db:
        query = "SELECT commit_id FROM skipped WHERE path IS NULL OR reason IN ('missing-object', 'file-too-large')"
        unusable = {commit for (commit,) in db.execute(query)}
    return [commit for commit in candidates if commit not in unusable][:count]


def time_peer(clone: Path, commits: list[str], folder: Path) -> measure.Cost:
    """PyDriller needs a work tree and writes to its configuration, so it gets a repository of its own."""
    borrower = folder / "borrower"
    subprocess.run(["git", "init", "--quiet", borrower], check=True)
    objects = clone / ".git" / "objects" if (clone / ".git").is_dir() else clone / "objects"
    (borrower / ".git/objects/info/alternates").write_text(f"{objects.resolve()}\n")
    return measure.run(sys.executable, "-c", PEER, borrower, *commits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--runs", type=int, default=5, help="of fixmine; the median counts")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    ours_total = peer_total = 0.0
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as name:
            commits = whole_commits(clone, options.commits, Path(name))
            table = write_table(Path(name, "commits.csv"), {clone: commits})
            ours = measure.median([measure.build(table, 1) for _ in range(options.runs)], lambda cost: cost.processor)
            functions = json.loads(ours.output)["summary"]["functions"]
            changed = sum(functions.values()) - functions["unchanged"]
            line = f"{clone.name}: {len(commits)} commits; fixmine {ours.processor:.2f} s, {changed} changed functions"
            ours_total += ours.processor
            if not options.no_peer:
                peer = time_peer(clone, commits, Path(name))
                peer_total += peer.processor
                line += (
                    f"; PyDriller {peer.processor:.1f} s, {peer.output.strip()}; {peer.processor / ours.processor:.1f}x"
                )
            print(line, flush=True)
    print(f"sum: fixmine {ours_total:.2f} s; PyDriller {peer_total:.1f} s; {peer_total / ours_total:.1f}x")


if __name__ == "__main__":
    main()
