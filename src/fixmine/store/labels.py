"""What labelling reads from the dataset, and what it writes back."""

from collections.abc import Sequence

from msgspec import Struct

from fixmine.evidence import names
from fixmine.labels.policies import Verdicts
from fixmine.records import AdvisoryFacts, CommitFacts, Evidence, FileFacts, FunctionFacts
from fixmine.store.commits import put_evidence
from fixmine.store.database import Database
from fixmine.store.values import from_json, to_json

_DERIVED = f"annotator IN {names.DERIVED!r}"


class Link(Struct, frozen=True):
    """How a commit is cited. `digest` changes whenever anything does that its labels rest on."""

    digest: str
    repo: str
    other_repos: Sequence[str]
    advisories: Sequence[str]
    named_directly: bool
    found_by: str
    source: str
    introduced_by: str | None


def link_digests(db: Database) -> dict[str, str]:
    return dict(db.execute("SELECT commit_id, digest FROM _links"))


def put_link(db: Database, commit_id: str, link: Link) -> None:
    db.execute(
        "INSERT OR REPLACE INTO _links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
        (
            commit_id,
            link.digest,
            link.repo,
            to_json(link.other_repos),
            to_json(link.advisories),
            link.named_directly,
            link.found_by,
            link.source,
            link.introduced_by,
        ),
    )


def unlink(db: Database, commit_id: str, digest: str) -> None:
    """The commit stays, with its repository, though nothing cites it now."""
    db.execute(
        """UPDATE _links SET digest = ?, advisories = '[]', named_directly = 0, introduced_by = NULL
        WHERE commit_id = ?""",
        (digest, commit_id),
    )


def forget_derived_evidence(db: Database, commit_id: str) -> None:
    db.execute(f"DELETE FROM _evidence WHERE commit_id = ? AND {_DERIVED}", (commit_id,))


def facts(db: Database, commit_id: str) -> CommitFacts:
    key = (commit_id,)
    ids, named_directly = db.execute(
        "SELECT advisories, named_directly FROM _links WHERE commit_id = ?", key
    ).fetchone()
    advisory = "SELECT id, withdrawn, summary || char(10) || description FROM _advisories WHERE id = ?"
    files = "SELECT path, change, role FROM _files WHERE commit_id = ?"
    functions = """SELECT id, file, name, qualified_name, change FROM _functions
        WHERE commit_id = ? AND change != 'unchanged' ORDER BY position"""
    evidence = """SELECT annotator, detail, path, function_id, side, variant, version, value FROM _evidence
        WHERE commit_id = ?"""
    return CommitFacts(
        commit_id,
        [AdvisoryFacts(*row) for identity in from_json(ids) for row in db.execute(advisory, (identity,))],
        bool(named_directly),
        [FileFacts(*row) for row in db.execute(files, key)],
        [FunctionFacts(*row) for row in db.execute(functions, key)],
        [Evidence(*row) for row in db.execute(evidence, key)],
    )


def stored_labels(db: Database, commit_id: str) -> dict[str, str | None]:
    query = "SELECT id, label FROM _functions JOIN _verdicts ON function_id = id WHERE commit_id = ?"
    return dict(db.execute(query, (commit_id,)))


def put_verdicts(db: Database, commit_id: str, derived: list[Evidence], verdicts: Verdicts) -> None:
    put_evidence(db, commit_id, derived)
    db.executemany(
        "INSERT OR REPLACE INTO _verdicts VALUES (?, ?, ?, ?, ?)",
        [(identity, v.label, v.reason, v.kind, v.score) for identity, v in verdicts.functions.items()],
    )
    db.executemany(
        "UPDATE _files SET label = ? WHERE commit_id = ? AND path = ?",
        [(label, commit_id, path) for path, label in verdicts.files.items()],
    )
    db.execute(
        "UPDATE _links SET unchanged_label = ?, unchanged_reason = ? WHERE commit_id = ?",
        (verdicts.unchanged.label, verdicts.unchanged.reason, commit_id),
    )
