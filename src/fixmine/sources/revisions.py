"""Commit ids and tags as sources write them."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from fixmine.errors import UnusableError
from fixmine.sources import limits
from fixmine.sources.messages import quoted

_ID = re.compile(r"[0-9a-f]{4,64}")
# `.patch`, a full stop or a subject may follow an id; the rest of a word, a version or a range may not.
_LEADING_ID = re.compile(r"([0-9a-fA-F]{64}|[0-9a-fA-F]{5,40})(?![0-9A-Za-z]|[-_]\w|\.[0-9]|\.\.+\w)")
_SUBVERSION = re.compile(r"r?[0-9]{1,9}")
_SCIENTIFIC = re.compile(r"[0-9]+(?:[.,][0-9]+)?[eE]\+[0-9]+|[0-9][.,][0-9]+E[0-9]+")
_TAG = re.compile(r"(?!(?:[A-Z_]+_)?HEAD$)(?:\w|@\w)[\w.+@/-]*(?<![./])(?<!\.lock)")
_SHORTEST_UNAMBIGUOUS = 7


def is_id(revision: str) -> bool:
    return _ID.fullmatch(revision) is not None


def leading_id(text: str) -> str:
    """The commit id that `text` begins with, or the empty string."""
    match = _LEADING_ID.match(text)
    return match[1].lower() if match else ""


def published_id(text: str) -> str:
    """The commit id in a field of an advisory."""
    commit_id = leading_id(text)
    if _SUBVERSION.fullmatch(commit_id or text):
        raise UnusableError("subversion-revision", f"{quoted(text)} is a Subversion revision, not a commit.")
    if not commit_id:
        raise UnusableError("bad-revision", f"{quoted(text)} is not a commit id.")
    return commit_id


def id_or_tag(text: str) -> str:
    """A table's revision, which git can read as nothing but an id or a name."""
    if len(text) >= _SHORTEST_UNAMBIGUOUS and is_id(text.lower()):
        return text.lower()
    if _SCIENTIFIC.fullmatch(text):
        raise UnusableError(
            "mangled-commit",
            f"A spreadsheet turned the commit id into the number {quoted(text)} (scientific notation): "
            "format the column as text and enter the id again.",
        )
    if len(text) > limits.ID_LENGTH or not _TAG.fullmatch(text) or re.search(r"\.\.|/[./]", text):
        raise UnusableError("bad-revision", f"{quoted(text)} is not a commit id or a tag.")
    return text


class CommitIds:
    """A set of commit ids in which an id and its abbreviations are the same member."""

    def __init__(self, revisions: Iterable[str]) -> None:
        self._ids = set(filter(is_id, revisions))
        self._sorted = sorted(self._ids)

    def __contains__(self, revision: str) -> bool:
        lengths = range(_SHORTEST_UNAMBIGUOUS, len(revision))
        return self.longest(revision) in self._ids or any(revision[:n] in self._ids for n in lengths)

    def longest(self, revision: str) -> str:
        """The longest spelling of `revision` in the set, or `revision` itself if there is none."""
        if is_id(revision):
            index = bisect_left(self._sorted, revision)
            while index < len(self._sorted) and self._sorted[index].startswith(revision):
                revision = self._sorted[index]
                index += 1
        return revision
