"""Draw commits at random for labelling, and print the ids of their functions, one commit a line.

    python -m training.draw DATASET ALL_FIXES.csv [--per-repository 40] > drawn.txt

DATASET holds the candidates. ALL_FIXES.csv lists every commit of their advisories, cloned or not, which tells
the advisories that are reserved. Commits that are labelled already are not drawn again.
"""

import argparse
import csv
import json
import random
import sqlite3
from collections import Counter, defaultdict

from training.references import LABELS, read_references
from training.reserved import is_reserved_commit, says_it_is_a_reserved_backport

FUNCTIONS_PER_COMMIT = 15


def edits_by_commit(db: sqlite3.Connection) -> dict[str, dict[str, tuple]]:
    """Each modified function's name and changed text, which a backport shares with its original."""
    edits = defaultdict(dict)
    query = "SELECT commit_id, id, name, code_before, code_after FROM functions WHERE change = 'modified'"
    for commit, identity, name, *codes in db.execute(query):
        before, after = ({"".join(line.split()) for line in code.split("\n")} for code in codes)
        edits[commit][identity] = (name, hash(frozenset(before ^ after)))
    return edits


def reserved_commits(db: sqlite3.Connection, all_fixes: str, edits: dict[str, dict[str, tuple]]) -> set[str]:
    with open(all_fixes, encoding="utf-8", newline="") as file:  # noqa: PTH123
        advisories = {row["advisory"] for row in csv.DictReader(file) if is_reserved_commit(row["repo"], row["commit"])}
    reserved = {
        commit
        for repo, commit, cited, message in db.execute("SELECT repo, commit_id, advisories, message FROM commits")
        if is_reserved_commit(repo, commit)
        or advisories.intersection(json.loads(cited))
        or says_it_is_a_reserved_backport(message)
    }
    reserved_edits = {edit for commit in reserved for edit in edits.get(commit, {}).values()}
    return reserved | {commit for commit, found in edits.items() if reserved_edits.intersection(found.values())}


def draw(db: sqlite3.Connection, all_fixes: str, per_repository: int) -> list[list[str]]:
    edits = edits_by_commit(db)
    reserved = reserved_commits(db, all_fixes, edits)
    repos = dict(db.execute("SELECT commit_id, repo FROM commits"))
    chance = random.Random(0)
    candidates = sorted(edits.keys() - reserved)
    chance.shuffle(candidates)
    labelled = {reference.commit for reference in read_references()} if LABELS.exists() else set()
    seen = {edit for commit in labelled for edit in edits.get(commit, {}).values()}
    taken = Counter(repos[commit] for commit in labelled & repos.keys())
    drawn, singles = [], 0
    for commit in candidates:
        found = edits[commit]
        is_backport = 2 * len(seen.intersection(found.values())) >= len(found)
        too_many_singles = len(found) == 1 and 3 * (singles + 1) > len(drawn) + 1
        if is_backport or too_many_singles or taken[repos[commit]] >= per_repository:
            continue
        seen.update(found.values())
        taken[repos[commit]] += 1
        singles += len(found) == 1
        drawn.append(chance.sample(sorted(found), min(len(found), FUNCTIONS_PER_COMMIT)))
    return drawn


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("all_fixes")
    parser.add_argument("--per-repository", type=int, default=40)
    options = parser.parse_args()
    for ids in draw(sqlite3.connect(options.dataset), options.all_fixes, options.per_repository):
        print(*ids)
