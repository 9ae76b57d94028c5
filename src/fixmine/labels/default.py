from fixmine.evidence import names
from fixmine.evidence.primevul import AS_WORD
from fixmine.labels.findings import LEFT_ALONE, NEW, Findings
from fixmine.records import Change, Kind, Label, Role, Verdict

# The precision that Ding et al. report for their rules, and even odds where no rule speaks.
_NAMED, _ALONE, _UNKNOWN = 0.92, 0.86, 0.5
_NOT_A_FIX = {
    names.TEST_CODE: Kind.TEST,
    names.NO_BEHAVIOUR: Kind.REFACTOR,
    names.VERSION_BUMP: Kind.UNRELATED,
}


def default(function: Findings) -> Verdict:
    """PrimeVul's rules, after setting aside what cannot be the fix."""
    if function.change == Change.UNCHANGED:
        return Verdict(Label.BENIGN, LEFT_ALONE)
    if function.change == Change.ADDED:
        return Verdict(None, NEW, Kind.TEST if function.get(names.TEST_CODE) else Kind.SUPPORT, 0)
    for annotator, kind in _NOT_A_FIX.items():
        if found := function.get(annotator):
            return Verdict(Label.BENIGN, found.detail, kind, 0)
    if (role := function.get(names.FILE_ROLE)) and role.variant != Role.VENDORED:
        return Verdict(Label.UNCERTAIN, role.detail, Kind.SUPPORT, _UNKNOWN)
    if (named := function.get(names.NVDCHECK)) and named.variant != AS_WORD:
        return Verdict(Label.VULNERABLE, named.detail, Kind.FIX, _NAMED)
    if (alone := function.get(names.SOLE_EDIT)) and function.change == Change.MODIFIED:
        return Verdict(Label.VULNERABLE, alone.detail, Kind.FIX, _ALONE)
    return Verdict(Label.UNCERTAIN, "Nothing singles it out among the commit's changes.", Kind.FIX, _UNKNOWN)
