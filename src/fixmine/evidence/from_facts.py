"""The annotators that need only what a dataset stores. They run whenever a commit is labelled."""

from collections.abc import Iterator

from fixmine.evidence import names, primevul
from fixmine.records import CommitFacts, Evidence, Role


def _uncited(commit: CommitFacts) -> Iterator[Evidence]:
    advisories = commit.grounds.advisories
    if commit.grounds.named_directly or not all(advisory.withdrawn for advisory in advisories):
        return
    if advisories:
        yield Evidence(names.UNCITED, f"Its advisory, {advisories[0].id}, was withdrawn.")
    else:
        yield Evidence(names.UNCITED, "No source names this commit as a fix any longer.")


def _sole_edit(commit: CommitFacts) -> Iterator[Evidence]:
    """OneFunc among the functions that could hold the flaw."""
    ruled_out = {e.function_id for e in commit.evidence if e.annotator in (names.TEST_CODE, names.VERSION_BUMP)}
    product = {file.path for file in commit.files if file.role in (Role.SOURCE, Role.VENDORED)}
    left = [f for f in primevul.changed_functions(commit) if f.id not in ruled_out and f.path in product]
    if len(left) == 1 and primevul.is_wholly_read(commit):
        detail = "Outside tests, it is the only existing function whose behaviour the commit changes."
        yield Evidence(names.SOLE_EDIT, detail, left[0].path, left[0].id)


ANNOTATORS = (_uncited, primevul.onefunc, primevul.nvdcheck, _sole_edit)


def annotate(commit: CommitFacts) -> list[Evidence]:
    return [evidence for annotator in ANNOTATORS for evidence in annotator(commit)]
