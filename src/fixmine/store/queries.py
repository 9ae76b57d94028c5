"""Counts over a whole dataset, and finding things by the ids that people type."""

from fixmine.store.database import Database

_MATCHES = 6


def count_advisories(db: Database) -> tuple[int, int, int]:
    """All of them, the withdrawn ones, and those with a commit in the dataset."""
    total, withdrawn = db.execute("SELECT count(*), coalesce(sum(withdrawn), 0) FROM _advisories").fetchone()
    (linked,) = db.execute("SELECT count(DISTINCT value) FROM _links, json_each(advisories)").fetchone()
    return total, withdrawn, linked


def count_commits(db: Database) -> tuple[int, int, int]:
    """Commits, their repositories and their changed files."""
    commits, repositories = db.execute("SELECT count(*), count(DISTINCT repo) FROM _links").fetchone()
    return commits, repositories, db.execute("SELECT count(*) FROM _files").fetchone()[0]


def count_functions(db: Database) -> list[tuple[str, str | None, str | None, int]]:
    """By change, label and language; unchanged functions are counted as one group."""
    changed = """SELECT change, label, language, count(*) FROM _verdicts CROSS JOIN _functions ON id = function_id
        GROUP BY 1, 2, 3"""
    (unchanged,) = db.execute("SELECT coalesce(sum(unchanged), 0) FROM _commits").fetchone()
    return [*db.execute(changed), ("unchanged", None, None, unchanged)]


def count_skips(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT reason, count(*) FROM skipped GROUP BY 1 ORDER BY 2 DESC, 1"))


def advisory_ids(db: Database, name: str) -> list[str]:
    """By id or alias, in any letter case."""
    query = """SELECT id FROM _advisories WHERE id = ?1 COLLATE NOCASE OR (instr(lower(aliases), lower(?1))
        AND EXISTS (SELECT 1 FROM json_each(aliases) WHERE value = ?1 COLLATE NOCASE))"""
    return [identity for (identity,) in db.execute(query, (name,))]


def commit_ids(db: Database, prefix: str) -> list[str]:
    return _starting_with(db, "_commits", "commit_id", prefix)


def function_ids(db: Database, prefix: str) -> list[str]:
    return _starting_with(db, "_functions", "id", prefix)


def _starting_with(db: Database, table: str, column: str, prefix: str) -> list[str]:
    query = f"SELECT {column} FROM {table} WHERE {column} >= ?1 AND {column} < ?1 || '~' LIMIT {_MATCHES}"
    return [identity for (identity,) in db.execute(query, (prefix.lower(),))]
