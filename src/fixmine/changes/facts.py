"""A freshly extracted commit as the facts that labelling reads."""

from collections.abc import Mapping

from fixmine.changes.model import CommitChanges, FunctionChange
from fixmine.records import CommitFacts, Evidence, FileFacts, FunctionFacts, Grounds, Role, as_text


def facts_of(
    commit: CommitChanges, grounds: Grounds, roles: Mapping[str, Role], evidence: list[Evidence]
) -> CommitFacts:
    files = [
        FileFacts(
            file.path, file.change, roles[file.path], file.language, None if file.diff is None else as_text(file.diff)
        )
        for file in commit.files
    ]
    functions = [_function(change) for change in sorted(commit.changed, key=FunctionChange.place)]
    return CommitFacts(commit.header.id, commit.header.message, grounds, files, functions, evidence)


def _function(change: FunctionChange) -> FunctionFacts:
    subject, before, after = change.subject, change.before, change.after
    return FunctionFacts(
        change.id,
        change.file,
        subject.function.name,
        subject.function.qualified_name,
        change.change,
        subject.language,
        as_text(before.code) if before else "",
        as_text(after.code) if after else "",
        subject.start_line,
        after.start_line if after else 0,
        list(change.lines.removed),
        list(change.lines.added),
        change.lines.hunks,
    )
