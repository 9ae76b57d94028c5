from fixmine.evidence import names
from fixmine.labels.findings import LEFT_ALONE, NEW, Findings
from fixmine.records import Change, Label, Verdict


def primevul(function: Findings) -> Verdict:
    """Ding et al.: trust a commit's only changed function, and one that the advisory points at."""
    if function.change == Change.ADDED:
        return Verdict(None, NEW)
    if rule := function.get(names.NVDCHECK) or function.get(names.ONEFUNC):
        return Verdict(Label.VULNERABLE, rule.detail)
    if function.elsewhere.isdisjoint((names.NVDCHECK, names.ONEFUNC)):
        return Verdict(Label.UNCERTAIN, "Neither rule finds a vulnerable function in this commit.")
    if inert := function.get(names.NO_BEHAVIOUR):
        return Verdict(Label.BENIGN, inert.detail)
    if function.change == Change.UNCHANGED:
        return Verdict(Label.BENIGN, LEFT_ALONE)
    return Verdict(Label.UNCERTAIN, "Neither rule points at it.")
