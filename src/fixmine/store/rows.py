"""A commit as the rows of its tables. Workers make them, so that the writer has only to insert."""

from collections.abc import Iterator, Mapping
from hashlib import sha256

from fixmine.changes.model import CommitChanges, FileChange, FileVersion, FunctionChange, FunctionVersion
from fixmine.records import Change, Evidence, Role, as_text
from fixmine.store.commits import CommitRows
from fixmine.store.values import Row, to_json

_NOWHERE: Row = (None, None, None, None)
_NO_LINES = ("[]", "[]", "[]")


class RowMaker:
    """Collects the texts of a batch of commits, each once."""

    def __init__(self) -> None:
        self.texts: dict[bytes, bytes] = {}
        self.text_bytes = 0

    def rows(self, commit: CommitChanges, roles: Mapping[str, Role], evidence: list[Evidence]) -> CommitRows:
        header = commit.header
        functions = sorted(commit.changed + commit.unchanged, key=FunctionChange.place)
        return CommitRows(
            header.id,
            header.parent_id,
            header.message,
            header.committed_at,
            unchanged=len(commit.unchanged),
            files=[self._file(header.id, file, roles[file.path]) for file in commit.files],
            functions=[self._function(header.id, position, function) for position, function in enumerate(functions)],
            comments=[
                (function.id, position, *comment)
                for function in commit.changed
                for position, comment in enumerate(_other_comments(function))
            ],
            evidence=evidence,
            skips=commit.skips,
        )

    def _file(self, commit_id: str, file: FileChange, role: Role) -> Row:
        path_after = file.after and file.after.path
        texts = (
            self._blob(file.before),
            self._blob(file.after),
            None if file.diff is None else self._text(file.diff),
        )
        return (
            commit_id,
            file.path,
            path_after,
            file.change.value,
            file.language,
            role.value,
            *texts,
            file.omitted,
        )

    def _function(self, commit_id: str, position: int, change: FunctionChange) -> Row:
        subject, before, after, lines = change.subject, change.before, change.after, change.lines
        text_before = self._text(before.code) if before else None
        if after is None:
            text_after, place_after = None, _NOWHERE
        else:
            text_after = text_before if before and before.code == after.code else self._text(after.code)
            place_after = after.path, after.function.qualified_name, after.start_line, after.end_line
        if change.change is Change.UNCHANGED:
            numbers = _NO_LINES
        else:
            numbers = to_json(list(lines.removed)), to_json(list(lines.added)), to_json(list(lines.inserted_after))
        comment = _leading_comment(subject) or (None, None)
        identity = commit_id, position, change.id, change.file, subject.path, subject.language
        names = subject.function.name, subject.function.qualified_name, str(change.change)
        code = subject.start_line, subject.end_line, text_before, text_after
        return identity + names + code + comment + place_after + numbers

    def _blob(self, file: FileVersion | None) -> bytes | None:
        return None if file is None or file.code is None else self._text(file.code, bytes.fromhex(file.blob_id))

    def _text(self, code: bytes, digest: bytes | None = None) -> bytes:
        digest = digest or sha256(code).digest()[:16]
        if digest not in self.texts:
            self.texts[digest] = code if code.isascii() else as_text(code).encode()
            self.text_bytes += len(code)
        return digest


def _leading_comment(version: FunctionVersion) -> tuple[str, int] | None:
    if version.function.leading_comment is None:
        return None
    start, end = version.function.leading_comment
    code = version.outline.code
    return as_text(code[start:end].removesuffix(b"\r")), version.start_line - code.count(b"\n", start, version.offset)


def _other_comments(change: FunctionChange) -> Iterator[tuple[str, int, int, str]]:
    for side, version in (("before", change.before), ("after", change.after)):
        if version is None:
            continue
        if version is not change.subject and (leading := _leading_comment(version)):
            yield side, 1, leading[1], leading[0]
        code, line, counted = version.outline.code, version.start_line, version.offset
        for literal in version.literals:
            if literal.is_comment:
                line += code.count(b"\n", counted, literal.start)
                counted = literal.start
                yield side, 0, line, as_text(code[literal.start : literal.end].removesuffix(b"\r"))
