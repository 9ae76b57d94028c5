"""The rows of `skipped` that belong to a source, an advisory or a commit."""

from collections.abc import Iterable

from fixmine.records import Skip
from fixmine.store.database import Database


def replace_skips(db: Database, owner: str, skips: Iterable[Skip]) -> None:
    db.execute("DELETE FROM _skips WHERE owner = ?", (owner,))
    db.executemany(
        "INSERT INTO _skips VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (owner, position, skip.source, skip.repo, skip.commit_id, skip.path, skip.reason, skip.detail)
            for position, skip in enumerate(skips)
        ],
    )
