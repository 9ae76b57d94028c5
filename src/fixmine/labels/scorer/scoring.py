"""The scorer as an annotator."""

from collections.abc import Iterator

from fixmine.evidence import names
from fixmine.labels.scorer.key_lines import key_lines
from fixmine.labels.scorer.model import Model, model_checksum, shipped_model
from fixmine.labels.scorer.reading import read_signs
from fixmine.labels.scorer.reasons import reason_for
from fixmine.records import CommitFacts, Evidence, Kind


def annotate(commit: CommitFacts, model: Model | None = None) -> Iterator[Evidence]:
    for edit, signs in read_signs(commit):
        kind, score = (model or shipped_model()).predict(signs)
        path, identity = edit.function.path, edit.function.id
        yield Evidence(
            names.SCORER,
            reason_for(edit, signs, score),
            path,
            identity,
            variant=kind,
            version=model_checksum(),
            value=score,
        )
        if kind is Kind.FIX:
            sides = zip((names.FLAW_LINES, names.FIX_LINES), ("before", "after"), key_lines(edit), strict=True)
            yield from (Evidence(name, str(lines), path, identity, side) for name, side, lines in sides if lines)
