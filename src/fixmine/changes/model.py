"""A commit as annotators and the store see it. These records hold outlines, so they stay in one process."""

from collections.abc import Sequence

from msgspec import Struct

from fixmine.git.objects import CommitHeader
from fixmine.records import Change, Hunk, Skip
from fixmine.syntax.outline import Function, Literal, Outline


class FileVersion(Struct, frozen=True, gc=False):
    """`code` is None where `FileChange.omitted` says why."""

    path: str
    blob_id: str
    code: bytes | None


class FileChange(Struct, frozen=True, gc=False):
    path: str
    change: Change
    before: FileVersion | None
    after: FileVersion | None
    language: str | None
    diff: bytes | None
    omitted: str | None


class FunctionVersion(Struct, gc=False):
    """`code` begins at `offset` in its file: at the first token, or at its indentation if it starts a line."""

    path: str
    language: str
    ordinal: int
    outline: Outline
    function: Function
    offset: int
    code: bytes
    start_line: int
    end_line: int
    _literals: Sequence[Literal] | None = None
    _tokens: list[bytes] | None = None

    @property
    def literals(self) -> Sequence[Literal]:
        if self._literals is None:
            self._literals = self.outline.literals(self.function)
        return self._literals

    @property
    def tokens(self) -> list[bytes]:
        if self._tokens is None:
            self._tokens = list(self.outline.tokens(self.function))
        return self._tokens


# A function with the same path, name and code on both sides, and its first line after the commit. Nine in ten
# are, so they take the shortest way to the dataset.
Untouched = tuple[FunctionVersion, int]


class Lines(Struct, frozen=True, gc=False):
    """Line numbers of the file. `inserted_after` has the lines before the commit that new lines follow."""

    removed: Sequence[int] = ()
    added: Sequence[int] = ()
    inserted_after: Sequence[int] = ()
    hunks: Sequence[Hunk] = ()


class FunctionChange(Struct, frozen=True, gc=False):
    """`file` is the path of its FileChange; `subject` is `before`, or `after` for an added function."""

    id: str
    file: str
    change: Change
    subject: FunctionVersion
    before: FunctionVersion | None
    after: FunctionVersion | None
    lines: Lines

    def place(self) -> tuple[str, bool, int]:
        return self.file, self.before is None, self.subject.offset


class CommitChanges(Struct, frozen=True):
    """`moved` are the unchanged functions that have another path, scope, order or line ending."""

    header: CommitHeader
    files: list[FileChange]
    changed: list[FunctionChange]
    moved: list[FunctionChange]
    untouched: list[Untouched]
    skips: list[Skip]
