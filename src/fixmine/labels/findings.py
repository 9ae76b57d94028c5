"""What a policy sees of one function."""

from collections.abc import Callable, Mapping, Set

from msgspec import Struct

from fixmine.records import Change, Evidence, Verdict


class Findings(Struct, frozen=True):
    """`evidence` is about the function, its file or its commit, by annotator.

    `elsewhere` names the annotators that fired anywhere in the commit.
    """

    change: Change
    evidence: Mapping[str, Evidence]
    elsewhere: Set[str]

    def get(self, annotator: str) -> Evidence | None:
        return self.evidence.get(annotator)


Policy = Callable[[Findings], Verdict]

NEW = "It is new, so there is no earlier version to label."
LEFT_ALONE = "The fix leaves it unchanged."
