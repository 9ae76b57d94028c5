import msgspec

from fixmine.evidence import names
from fixmine.labels.findings import LEFT_ALONE, NEW, Findings
from fixmine.records import Change, Kind, Label, Role, Verdict

# docs/labels.md says how these were chosen.
VULNERABLE_FROM = 0.865
BENIGN_BELOW = 0.15
_NOT_A_FIX = {names.TEST_CODE: Kind.TEST, names.NO_BEHAVIOUR: Kind.REFACTOR, names.VERSION_BUMP: Kind.UNRELATED}


def default(function: Findings) -> Verdict:
    """Set aside what cannot be the fix, then trust the scorer where it is sure."""
    if function.change == Change.UNCHANGED:
        return Verdict(Label.BENIGN, LEFT_ALONE)
    if function.change == Change.ADDED:
        return Verdict(None, NEW, Kind.TEST if function.get(names.TEST_CODE) else Kind.SUPPORT, 0)
    for annotator, kind in _NOT_A_FIX.items():
        if found := function.get(annotator):
            return Verdict(Label.BENIGN, found.detail, kind, 0)
    scored = function.get(names.SCORER)
    if scored is None:
        return Verdict(Label.UNCERTAIN, "The commit removes it, which may or may not be the fix.")
    kind, score = Kind(scored.variant or ""), scored.value
    if score < VULNERABLE_FROM:
        return Verdict(Label.BENIGN if score < BENIGN_BELOW else Label.UNCERTAIN, scored.detail, kind, score)
    role = function.get(names.FILE_ROLE)
    if doubt := function.get(names.UNREAD_CODE) or (role if role and role.variant != Role.VENDORED else None):
        return Verdict(Label.UNCERTAIN, doubt.detail, kind, score)
    lines = (_lines(function, annotator) for annotator in (names.FLAW_LINES, names.FIX_LINES))
    return Verdict(Label.VULNERABLE, scored.detail, kind, score, *lines)


def _lines(function: Findings, annotator: str) -> list[int]:
    found = function.get(annotator)
    return msgspec.json.decode(found.detail, type=list[int]) if found else []
