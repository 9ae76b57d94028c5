"""The frozen records that flow between the folders."""

from enum import StrEnum

from msgspec import Struct


class FoundBy(StrEnum):
    """How a source names a fix, from the most direct way to the least."""

    ARGUMENT = "argument"
    TABLE = "table"
    RANGE = "range"
    REFERENCE = "reference"


class Skip(Struct, frozen=True):
    """An input that gave no rows. `reason` is a fixed word to count by; `detail` is a sentence."""

    reason: str
    detail: str
    source: str | None = None
    repo: str | None = None
    commit_id: str | None = None
    path: str | None = None


class Citation(Struct, frozen=True, order=True):
    """A commit as a source names it: `revision` is an id, a short id or (in a table) a tag."""

    repo: str
    revision: str
    found_by: FoundBy


class Cvss(Struct, frozen=True, order=True):
    vector: str
    score: float | None


class Statement(Struct, frozen=True, omit_defaults=True):
    """What one record of one source says about a vulnerability.

    A later statement with the same `id` and `origin` replaces an earlier one. `origin` is the format's name;
    a table adds a digest of its path, so that two tables never replace each other's rows.
    """

    id: str
    origin: str
    aliases: tuple[str, ...] = ()
    published_at: str | None = None
    modified_at: str | None = None
    withdrawn: bool = False
    summary: str = ""
    description: str = ""
    cwes: tuple[str, ...] = ()
    cvss: Cvss | None = None
    fixes: tuple[Citation, ...] = ()
    introduced: tuple[Citation, ...] = ()
    passed_over: tuple[Skip, ...] = ()


class Advisory(Struct, frozen=True):
    """One vulnerability: every statement about it and its aliases, merged."""

    id: str
    aliases: tuple[str, ...]
    published_at: str | None
    modified_at: str | None
    withdrawn: bool
    summary: str
    description: str
    cwes: tuple[str, ...]
    cvss: Cvss | None
    fixes: tuple[Citation, ...]
    introduced: tuple[Citation, ...]
    skips: tuple[Skip, ...]


class Weakness(Struct, frozen=True):
    """A CWE entry in MITRE's words."""

    id: str
    name: str
    description: str
    mitigations: str


class Change(StrEnum):
    MODIFIED = "modified"
    ADDED = "added"
    REMOVED = "removed"
    UNCHANGED = "unchanged"


class Role(StrEnum):
    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    GENERATED = "generated"
    VENDORED = "vendored"
    DATA = "data"


class Kind(StrEnum):
    FIX = "fix"
    SUPPORT = "support"
    TEST = "test"
    REFACTOR = "refactor"
    UNRELATED = "unrelated"


class Label(StrEnum):
    VULNERABLE = "vulnerable"
    BENIGN = "benign"
    UNCERTAIN = "uncertain"


class Evidence(Struct, frozen=True, gc=False):
    """A finding about a commit, or about the file or function that it names."""

    annotator: str
    detail: str
    path: str | None = None
    function_id: str | None = None
    side: str | None = None
    variant: str | None = None
    version: int = 1
    value: float = 1


class Verdict(Struct, frozen=True, gc=False):
    label: Label | None
    reason: str
    kind: Kind | None = None
    score: float | None = None


class FileFacts(Struct, frozen=True, gc=False):
    path: str
    change: Change
    role: Role


class FunctionFacts(Struct, frozen=True, gc=False):
    id: str
    path: str
    name: str
    qualified_name: str
    change: Change


class AdvisoryFacts(Struct, frozen=True, gc=False):
    id: str
    withdrawn: bool
    text: str


class CommitFacts(Struct, frozen=True):
    """What a dataset knows of a commit, without its code: all that labelling needs.

    `functions` are the changed ones. `named_directly` means that a table or an argument gives the commit
    with no advisory.
    """

    commit_id: str
    advisories: list[AdvisoryFacts]
    named_directly: bool
    files: list[FileFacts]
    functions: list[FunctionFacts]
    evidence: list[Evidence]


class Location(Struct, frozen=True):
    """Where a cited revision led: to a commit, or to the reason why not."""

    revision: str
    commit_id: str | None = None
    committed_at: str | None = None
    skip: Skip | None = None


def as_text(source: bytes) -> str:
    """Valid UTF-8 is exact, and any other byte stays visible."""
    return source.decode("utf-8", "backslashreplace")
