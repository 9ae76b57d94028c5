"""The edits of a commit that could be its fix, each with all its signs."""

from fixmine.evidence import names
from fixmine.labels.scorer import relations
from fixmine.labels.scorer.edits import Edit, read_edit
from fixmine.labels.scorer.mentions import add_mentions
from fixmine.labels.scorer.outside import add_outside
from fixmine.labels.scorer.signs import Signs, own_signs
from fixmine.records import Change, CommitFacts

_RULED_OUT = (names.TEST_CODE, names.NO_BEHAVIOUR, names.VERSION_BUMP)


def read_signs(commit: CommitFacts) -> list[tuple[Edit, Signs]]:
    ruled_out = {evidence.function_id for evidence in commit.evidence if evidence.annotator in _RULED_OUT}
    functions = [function for function in commit.functions if function.id not in ruled_out]
    edits = [read_edit(function) for function in functions if function.change == Change.MODIFIED]
    if not edits:
        return []
    added = [function for function in functions if function.change == Change.ADDED]
    counts = {
        "edits": len(edits),
        "functions added": len(added),
        "functions removed": len(functions) - len(edits) - len(added),
    }
    all_signs = [own_signs(edit) | counts for edit in edits]
    relations.add_similarities(edits, all_signs)
    relations.add_calls(edits, all_signs)
    relations.add_helpers(edits, all_signs, added)
    add_outside(commit, edits, all_signs)
    add_mentions(commit, edits, all_signs)
    relations.add_standing(all_signs)
    return list(zip(edits, all_signs, strict=True))
