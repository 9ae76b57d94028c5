"""Release commits, which advisories cite when they turn a version number into a commit."""

import re
from collections.abc import Iterator, Mapping, Sequence

from fixmine.changes.model import CommitChanges, FunctionChange, FunctionVersion
from fixmine.evidence import names
from fixmine.records import Evidence, Role

_VERSION = re.compile(r"(?<![\w.])v?\d+(?:[._]\d+)+[\w.+-]*")
_RELEASE_WORDS = frozenset(
    """release released releases releasing version versions bump bumped bumping prepare prepared
    preparing prep tag tagging publish cut""".split()
)
_FILLERS = frozenset(
    """chore build the a to for of from and new next final update updated updates set number changelog
    notes rc maven plugin ci skip main master development iteration""".split()
)
_FIX_WORDS = re.compile(r"fix|secur|cve|vuln|check|prevent|avoid|disable|require|reject|tls|ssl")
_OTHER_WORDS = 2  # a project's name
_NUMBER = re.compile(rb"\d+(?:[-.]?(?:dev|rc|alpha|beta|pre|snapshot)\d*)?", re.IGNORECASE)
_ABOUT_VERSION = re.compile(rb"(?i)version|release|user.?agent")
_ABOUT_PROTOCOL = re.compile(rb"(?i)tls|ssl|proto|min_?ver|minimum|[<>]=? ?\d|\bif\b")


def annotate(commit: CommitChanges, _: Mapping[str, Role]) -> Iterator[Evidence]:
    if _announces_release(commit.header.message.partition("\n")[0][:200].lower()):
        yield Evidence(names.RELEASE, "The commit's subject announces a release, not a fix.")
    for function in commit.changed:
        if _bumps_version(function):
            yield Evidence(names.VERSION_BUMP, "Only a version number changed.", function.file, function.id)


def _announces_release(subject: str) -> bool:
    rest, versions = _VERSION.subn(" ", subject)
    words = set(re.findall(r"[a-z][a-z0-9_]*", rest))
    others = len(words - _RELEASE_WORDS - _FILLERS)
    announcing = len(words & _RELEASE_WORDS)
    if _FIX_WORDS.search(rest):
        return False
    if versions:
        return others <= (_OTHER_WORDS if announcing else subject.count(" ") <= 1)
    return announcing >= 2 and others <= 1


def _bumps_version(function: FunctionChange) -> bool:
    before, after, lines = function.before, function.after, function.lines
    if not before or not after or not 0 < len(lines.removed) == len(lines.added) <= 4:
        return False
    old, new = _text(before, lines.removed), _text(after, lines.added)
    context = before.function.name.encode() + b" " + old
    return (
        _NUMBER.sub(b"0", old) == _NUMBER.sub(b"0", new)
        and _ABOUT_VERSION.search(context) is not None
        and _ABOUT_PROTOCOL.search(context) is None
    )


def _text(version: FunctionVersion, numbers: Sequence[int]) -> bytes:
    lines = version.code.split(b"\n")
    return b"\n".join(lines[number - version.start_line].strip() for number in numbers)
