"""The rows of `skipped` that belong to a source, an advisory or a commit."""

from collections.abc import Iterable, Iterator, Set

from fixmine.records import Skip
from fixmine.store.database import Database


def skips_of_owners(db: Database, owners: Set[str]) -> Iterator[Skip]:
    """With their citations that led nowhere."""
    query = """SELECT owner, reason, detail, source, repo FROM _skips UNION ALL
        SELECT owner, reason, detail, source, repo FROM _citations JOIN _locations USING (repo_key, revision)"""
    return (Skip(*rest) for owner, *rest in db.execute(query) if owner in owners and rest[0])


def replace_skips(db: Database, owner: str, skips: Iterable[Skip]) -> None:
    db.execute("DELETE FROM _skips WHERE owner = ?", (owner,))
    db.executemany(
        "INSERT INTO _skips VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (owner, position, skip.source, skip.repo, skip.commit_id, skip.path, skip.reason, skip.detail)
            for position, skip in enumerate(skips)
        ],
    )
