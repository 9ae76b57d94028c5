"""SAP's Project KB: fix commits chosen by its curators, with no dates, CWEs or scores."""

from fixmine.records import Statement
from fixmine.sources.citing import Citations
from fixmine.sources.fields import Record, advisory_id, text, texts, values


def recognises(record: Record) -> bool:
    return "vulnerability_id" in record


def read(record: Record) -> Statement:
    commits = values(record, "fixes", "commits")
    citations = Citations()
    for commit in commits:
        citations.add_fix(text(commit, "repository"), text(commit, "id"))
    if not commits:
        # Where the curators listed the fixes, a link that they left out of the list is not one.
        citations.add_references(texts(record, "notes", "links"))
    statement = Statement(
        id=advisory_id(text(record, "vulnerability_id")),
        origin="project-kb",
        description="\n\n".join(texts(record, "notes", "text")),
    )
    return citations.attach_to(statement)
