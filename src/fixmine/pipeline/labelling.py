"""The one step that turns a commit's evidence into the verdicts that the views show."""

from fixmine.evidence.from_facts import annotate
from fixmine.labels.default import default
from fixmine.labels.policies import Verdicts, judge
from fixmine.store import labels
from fixmine.store.database import Database

# Raise this when the default policy or an annotator of facts changes: the next build relabels.
LABELLER_VERSION = 1


def label(db: Database, commit_id: str) -> Verdicts:
    labels.forget_derived_evidence(db, commit_id)
    facts = labels.facts(db, commit_id)
    derived = annotate(facts)
    facts.evidence.extend(derived)
    verdicts = judge(facts, default)
    labels.put_verdicts(db, commit_id, derived, verdicts)
    return verdicts
