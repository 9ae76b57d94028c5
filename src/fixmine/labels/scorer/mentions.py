"""The signs in a commit's message and advisories."""

import re
from collections.abc import Sequence

from fixmine.labels.scorer.edits import Edit
from fixmine.labels.scorer.relations import IDENTIFIER
from fixmine.labels.scorer.signs import Signs
from fixmine.labels.scorer.vocabulary import words_of
from fixmine.records import CommitFacts

_SUBJECTS = {
    "security": re.compile(
        r"secur|cve-|vulnerab|ghsa|xss|csrf|inject|overflow|travers|attack|saniti|escap|dos\b|bypass"
    ),
    "a crash": re.compile(r"crash|out.of.bound|oob|after.free|null|leak|fuzz|segv|segfault|infinite|over.?read|uninit"),
    "a feature": re.compile(r"\badd(?:s|ed)?\b|support|feat|implement|introduc|\ballow|option|\bnew\b"),
    "upkeep": re.compile(r"vendor|bump|upgrade|dependenc|release|refactor|renam|simplif|regress|revert|follow"),
}
_MOST_CHARACTERS = 2000


def add_mentions(commit: CommitFacts, edits: Sequence[Edit], all_signs: Sequence[Signs]) -> None:
    advisories = " ".join(advisory.text for advisory in commit.grounds.advisories if not advisory.withdrawn)
    in_advisory, in_message = (
        set(IDENTIFIER.findall(text, 0, _MOST_CHARACTERS)) for text in (advisories, commit.message)
    )
    names = in_advisory | in_message
    words = set().union(*map(words_of, names))
    subject = commit.message.partition("\n")[0][:200].lower()
    shared: Signs = {f"subject on {topic}": pattern.search(subject) is not None for topic, pattern in _SUBJECTS.items()}
    named = [_how_surely_named(edit.function.name, names) for edit in edits]
    for edit, signs, is_named in zip(edits, all_signs, named, strict=True):
        function = edit.function
        own_words, changed_words = words_of(function.name), set().union(*map(words_of, [*edit.names, *edit.lost]))
        signs.update(shared)
        signs["named"], signs["others named"] = is_named, named.count(2) - (is_named == 2)
        signs["named by the advisory"] = is_named * (function.name in in_advisory)
        signs["its file is named"] = function.path.rpartition("/")[2].partition(".")[0] in names
        signs["text on its name"] = len(own_words & words) / (len(own_words) or 1)
        signs["text on its edit"] = len(changed_words & words)
        signs["text on its edit, share"] = len(changed_words & words) / (len(changed_words) + 1)


def _how_surely_named(name: str, names: set[str]) -> int:
    """A plain word, such as `read` or `Check`, may be in the text by chance."""
    return 0 if name not in names else 1 if name.isalpha() and name[1:].islower() else 2
