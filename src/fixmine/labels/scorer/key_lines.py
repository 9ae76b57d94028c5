"""Which changed lines of a fix bear on the flaw."""

from fixmine.labels.scorer.edits import Edit, Run, code_lines
from fixmine.labels.scorer.forms import Form

_CLEAR = (Form.GUARD, Form.PROTECTION, Form.CONDITION)
_NEVER_BESIDE_OTHERS = (Form.HEADER, Form.NAME_SWAP)
_NOT_BESIDE_A_CLEAR_FIX = (
    *_NEVER_BESIDE_OTHERS,
    *(Form.ARGUMENT, Form.OTHER, Form.REPORT, Form.TEXT, Form.TYPE, Form.WRAPPING, Form.RELEASE),
)


def key_runs(edit: Edit) -> list[Run]:
    incidental = _NOT_BESIDE_A_CLEAR_FIX if any(run.form in _CLEAR for run in edit.runs) else _NEVER_BESIDE_OTHERS
    return [run for run in edit.runs if run.form not in incidental] or edit.runs


def key_lines(edit: Edit) -> tuple[list[int], list[int]]:
    """Before and after the fix. Comments and lone brackets are left out."""
    function, runs = edit.function, key_runs(edit)
    removed, added = [line for run in runs for line in run.removed], [line for run in runs for line in run.added]
    return (
        code_lines(function.code_before, function.start_line, removed, function.language),
        code_lines(function.code_after, function.start_line_after, added, function.language),
    )
