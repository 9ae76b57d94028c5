"""A commit as changed files, functions and lines."""

import hashlib
from collections.abc import Callable

from fixmine.changes.files import changed_files
from fixmine.changes.functions import Parser
from fixmine.changes.lines import all_lines, changed_lines
from fixmine.changes.model import CommitChanges, FileChange, FunctionChange, FunctionVersion, Lines
from fixmine.changes.pairing import Pair, Pairing, text_of
from fixmine.errors import UnusableError
from fixmine.git.objects import Objects
from fixmine.records import Change, Skip

_NO_LINES = Lines()


def read_commit(
    objects: Objects, commit_id: str, parser: Parser, crashes_parser: Callable[[str], bool] = lambda _: False
) -> CommitChanges:
    header = objects.commit(commit_id)
    files, skips = changed_files(objects, header)
    commit = CommitChanges(header, files, [], [], [], skips)
    pairs: list[Pair] = []
    leftovers = Pairing([], [])
    for file in files:
        if not file.language or file.omitted or file.change is Change.UNCHANGED:
            continue
        try:
            if crashes_parser(file.path):
                raise UnusableError("parser-crash", "Parsing it killed the worker process, or never ended.")
            sides = parser.both_sides(file)
        except Exception as error:  # noqa: BLE001 - one file must not cost the commit's others
            skips.append(skip_for(error, file.path))
            continue
        commit.untouched.extend(sides.untouched)
        pairing = Pairing(sides.before, sides.after)
        pairing.within_a_file()
        pairs += pairing.pairs
        leftovers.before += pairing.before
        leftovers.after += pairing.after
    leftovers.across_files()

    for before, after in pairs + leftovers.pairs:
        identity = function_id(commit_id, "before", before)
        if text_of(before) == text_of(after):
            commit.moved.append(
                FunctionChange(identity, before.path, Change.UNCHANGED, before, before, after, _NO_LINES)
            )
        else:
            lines = changed_lines(before, after)
            commit.changed.append(FunctionChange(identity, before.path, Change.MODIFIED, before, before, after, lines))
    for before in leftovers.before:
        identity, lines = function_id(commit_id, "before", before), Lines(removed=all_lines(before))
        commit.changed.append(FunctionChange(identity, before.path, Change.REMOVED, before, before, None, lines))
    paths_before = _paths_before(files)
    for after in leftovers.after:
        identity, lines = function_id(commit_id, "after", after), Lines(added=all_lines(after))
        commit.changed.append(
            FunctionChange(identity, paths_before[after.path], Change.ADDED, after, None, after, lines)
        )
    return commit


def function_id(commit_id: str, side: str, version: FunctionVersion) -> str:
    """Reviews hang on these ids, so what goes into them must never change."""
    parts = f"fix\0{commit_id}\0{side}\0{version.path}\0{version.function.qualified_name}\0{version.ordinal}"
    return f"{commit_id[:10]}-{hashlib.sha256(parts.encode()).hexdigest()[:14]}"


def skip_for(error: Exception, path: str | None = None) -> Skip:
    if isinstance(error, UnusableError):
        return Skip(error.reason, error.detail, path=path)
    return Skip("internal-error", f"Please report this fault of fixmine: {error!a:.300}", path=path)


def _paths_before(files: list[FileChange]) -> dict[str, str]:
    return {file.after.path: file.path for file in files if file.after}
