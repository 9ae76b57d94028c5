"""One advisory, commit or function, with all that the dataset says about it."""

from typing import overload

from msgspec import Struct

from fixmine.errors import NotFoundError
from fixmine.paths import StrPath, user_path
from fixmine.records import Evidence, Skip
from fixmine.report.summary import Summary, summarise
from fixmine.store import queries, views
from fixmine.store.database import Database, reading
from fixmine.store.views import AdvisoryRow, CommitRow, CweRow, FileRow, FunctionRow

_SHORTEST_ID = 4


class CommitReport(Struct, frozen=True, tag="commit"):
    """`functions` are the changed ones."""

    commit: CommitRow
    files: list[FileRow]
    functions: list[FunctionRow]
    evidence: list[Evidence]
    skipped: list[Skip]


class AdvisoryReport(Struct, frozen=True, tag="advisory"):
    advisory: AdvisoryRow
    cwes: list[CweRow]
    commits: list[CommitReport]
    skipped: list[Skip]


class FunctionReport(Struct, frozen=True, tag="function"):
    """`diff` holds the whole function. `evidence` is about the function, its file or its commit."""

    function: FunctionRow
    diff: str
    commit: CommitRow
    advisories: list[AdvisoryRow]
    evidence: list[Evidence]


Report = AdvisoryReport | CommitReport | FunctionReport


@overload
def show(dataset: StrPath, id: None = None) -> Summary: ...
@overload
def show(dataset: StrPath, id: str) -> Report: ...
def show(dataset: StrPath, id: str | None = None) -> Summary | Report:
    """A summary of the dataset; or what `id` names: an advisory or its alias, a commit, or a function.

    The id of a commit or a function may be cut short.
    """
    with reading(user_path(dataset)) as db:
        return summarise(db) if id is None else _look_up(db, id.strip().encode(errors="replace").decode())


def _look_up(db: Database, name: str) -> Report:
    if ids := queries.advisory_ids(db, name):
        return _advisory(db, name if name in ids else ids[0])
    is_function = "-" in name
    ids = (queries.function_ids if is_function else queries.commit_ids)(db, name) if len(name) >= _SHORTEST_ID else []
    if len(ids) > 1:
        raise NotFoundError(f"{name} is the start of several ids, among them {', '.join(ids)}.")
    if ids:
        return _function(db, ids[0]) if is_function else _commit(db, ids[0])
    if len(name) >= _SHORTEST_ID and (skips := views.skips_of_commit(db, name.lower())):
        raise NotFoundError(f"Commit {name} was skipped ({skips[0].reason}): {skips[0].detail}")
    raise NotFoundError(f"The dataset has no advisory, commit or function with the id {name}.")


def _advisory(db: Database, identity: str) -> AdvisoryReport:
    advisory = views.advisory(db, identity)
    commits = [_commit(db, commit.commit_id) for commit in views.commits_of(db, identity)]
    cwes = [views.cwe(db, cwe) for cwe in advisory.cwes]
    return AdvisoryReport(advisory, cwes, commits, views.skips_of_advisory(db, identity))


def _commit(db: Database, commit_id: str) -> CommitReport:
    return CommitReport(
        views.commit(db, commit_id),
        views.files_of(db, commit_id),
        views.functions_of(db, commit_id),
        views.evidence_of(db, commit_id),
        [skip for skip in views.skips_of_commit(db, commit_id) if skip.path],
    )


def _function(db: Database, identity: str) -> FunctionReport:
    function = views.function(db, identity)
    commit = views.commit(db, function.commit_id)
    evidence = [
        found
        for found in views.evidence_of(db, function.commit_id)
        if found.function_id == identity or (found.function_id is None and found.path in (None, function.path))
    ]
    advisories = [views.advisory(db, name) for name in commit.advisories]
    return FunctionReport(function, _diff(function), commit, advisories, evidence)


def _diff(function: FunctionRow) -> str:
    from fixmine.git.diffs import unified_diff

    codes = function.code_before, function.code_after
    before, after = (code and f"{code}\n".replace("\r\n", "\n") for code in codes)
    if before == after:
        return "".join(f" {line}\n" for line in (before or "").split("\n")[:-1])
    all_lines = max((code or "").count("\n") for code in codes) + 1
    hunk = unified_diff((before or "").encode(), (after or "").encode(), all_lines)
    return hunk.decode().partition("\n")[2]
