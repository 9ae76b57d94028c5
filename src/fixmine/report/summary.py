"""A dataset in numbers."""

from collections import Counter

from msgspec import Struct

from fixmine.records import Change, Label, Skip
from fixmine.store import queries, views
from fixmine.store.database import Database


class Summary(Struct, frozen=True):
    """`labels` counts the modified and removed functions; `pairs` the vulnerable ones with a fix, by language."""

    advisories: int
    advisories_withdrawn: int
    advisories_with_commits: int
    repositories: int
    commits: int
    files: int
    functions: dict[str, int]
    labels: dict[str, int]
    pairs: dict[str, int]
    skipped: dict[str, int]
    skip_examples: dict[str, Skip]


def summarise(db: Database) -> Summary:
    functions = dict.fromkeys(map(str, Change), 0)
    labels = dict.fromkeys(map(str, Label), 0)
    pairs: Counter[str] = Counter()
    for change, label, language, count in queries.count_functions(db):
        functions[change] += count
        if label:
            labels[label] += count
        if language and label == Label.VULNERABLE and change == Change.MODIFIED:
            pairs[language] += count
    commits, repositories, files = queries.count_commits(db)
    return Summary(
        *queries.count_advisories(db),
        repositories,
        commits,
        files,
        functions,
        labels,
        dict(pairs.most_common()),
        queries.count_skips(db),
        views.first_skips(db),
    )
