from fixmine.labels.findings import LEFT_ALONE, NEW, Findings
from fixmine.records import Change, Label, Verdict


def all_changed(function: Findings) -> Verdict:
    """CVEfixes and Big-Vul: whatever a fix touches was vulnerable."""
    if function.change == Change.UNCHANGED:
        return Verdict(Label.BENIGN, LEFT_ALONE)
    if function.change == Change.ADDED:
        return Verdict(None, NEW)
    return Verdict(Label.VULNERABLE, "The fix changes it.")
