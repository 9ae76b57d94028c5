"""Checks the readers against real reference URLs and advisories, and times them.

Usage: python bench/sources.py SHARED_FOLDER [MORE_SOURCES...]
"""

import argparse
import csv
import sys
import time
from collections import Counter
from pathlib import Path

from fixmine.records import Advisory, Skip, Statement
from fixmine.sources.merging import combine, group_aliases, merge
from fixmine.sources.reading import read_source
from fixmine.sources.urls import parse_reference


def check_urls(table: Path) -> list[str]:
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    failures = []
    for row in rows:
        found = parse_reference(row["url"])
        if (found.kind, found.repo, found.commit) != (row["kind"], row["repo"], row["commit"]):
            failures.append(f"{row['url']} gave {found}")
    print(f"{table.name}: {len(rows) - len(failures)} of {len(rows)} right")
    return failures


def advisories_of(statements: list[Statement]) -> list[Advisory]:
    by_id: dict[str, dict[str, Statement]] = {}
    for statement in statements:
        by_origin = by_id.setdefault(statement.id, {})
        earlier = by_origin.get(statement.origin)
        by_origin[statement.origin] = combine(earlier, statement) if earlier else statement
    aliases = {name: [a for it in found.values() for a in it.aliases] for name, found in by_id.items()}
    groups = group_aliases(aliases)
    return [merge([it for name in group for it in by_id.get(name, {}).values()]) for group in groups]


def survey(source: Path) -> list[Skip]:
    """Print what a source gives, and return what could not be read."""
    started = time.process_time()
    items = list(read_source(str(source)))
    read = time.process_time()
    statements = [item for item in items if isinstance(item, Statement)]
    advisories = advisories_of(statements)
    merged = time.process_time()
    unread = [item for item in items if isinstance(item, Skip)]
    reasons = Counter(skip.reason for skip in [*unread, *(s for it in advisories for s in it.skips)])
    print(
        f"{source.name}: {len(statements)} statements in {read - started:.3f} s, "
        f"{len(advisories)} advisories in {merged - read:.3f} s, "
        f"{sum(len(it.fixes) for it in advisories)} fixes; skips {dict(reasons.most_common())}"
    )
    return unread


def main() -> int:
    parser = argparse.ArgumentParser(description="Check and time the readers of sources.")
    parser.add_argument("shared", type=Path, help="holds commit-urls.csv, advisories/ and truth/")
    parser.add_argument("more", type=Path, nargs="*", help="further sources, only timed")
    arguments = parser.parse_args()
    shared = arguments.shared
    failures = check_urls(shared / "commit-urls.csv")
    folders = sorted(path for path in (shared / "advisories").iterdir() if path.is_dir())
    for source in [*folders, shared / "truth/curl-osv.json", shared / "truth/fix-commits.csv"]:
        failures += [f"{skip.source}: {skip.detail}" for skip in survey(source) if skip.reason != "empty"]
    for source in arguments.more:
        survey(source)
    for failure in failures:
        print("FAILED", failure)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
