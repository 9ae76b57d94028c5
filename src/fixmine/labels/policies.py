"""The table of policies, and applying one to a commit."""

from collections import defaultdict

from fixmine.errors import UsageError
from fixmine.evidence import names
from fixmine.labels.all_changed import all_changed
from fixmine.labels.default import default
from fixmine.labels.findings import Findings, Policy
from fixmine.labels.primevul import primevul
from fixmine.records import Change, CommitFacts, Evidence, FileFacts, Label, Role, Verdict, Verdicts

POLICIES: dict[str, Policy] = {"default": default, "primevul": primevul, "all-changed": all_changed}


def policy_named(name: str) -> Policy:
    if name not in POLICIES:
        raise UsageError(f"There is no policy {name!r}. Choose from: {', '.join(POLICIES)}.")
    return POLICIES[name]


def judge(commit: CommitFacts, policy: Policy) -> Verdicts:
    about: defaultdict[tuple[str | None, str | None], dict[str, Evidence]] = defaultdict(dict)
    for evidence in commit.evidence:
        about[evidence.path, evidence.function_id][evidence.annotator] = evidence
    fired = {evidence.annotator for evidence in commit.evidence}
    whole = about[None, None]
    no_fix = whole.get(names.UNCITED) or whole.get(names.RELEASE)
    functions = {}
    labels_by_file: defaultdict[str, set[Label | None]] = defaultdict(set)
    for function in commit.functions:
        evidence_of_it = whole | about[function.path, None] | about[function.path, function.id]
        verdict = policy(Findings(function.change, evidence_of_it, fired))
        # Every policy assumes that the commit is a fix.
        if no_fix and verdict.label in (Label.VULNERABLE, Label.UNCERTAIN):
            verdict = Verdict(Label.UNCERTAIN, no_fix.detail, verdict.kind, verdict.score)
        functions[function.id] = verdict
        labels_by_file[function.path].add(verdict.label)
    files = {file.path: _file_label(file, labels_by_file[file.path]) for file in commit.files}
    return Verdicts(functions, policy(Findings(Change.UNCHANGED, whole, fired)), files)


def _file_label(file: FileFacts, function_labels: set[Label | None]) -> Label | None:
    """A file with no vulnerable function stays uncertain: the fix may be in a constant or a setting."""
    if file.change == Change.ADDED:
        return None
    if Label.VULNERABLE in function_labels:
        return Label.VULNERABLE
    is_harmless = file.change == Change.UNCHANGED or file.role in (Role.TEST, Role.DOCS)
    return Label.BENIGN if is_harmless and Label.UNCERTAIN not in function_labels else Label.UNCERTAIN
