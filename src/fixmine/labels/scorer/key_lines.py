"""Which changed lines of a fix bear on the flaw."""

from fixmine.labels.scorer.edits import Edit, Run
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
    hunks = [run.hunk for run in key_runs(edit)]
    return (
        [line for hunk in hunks for line in _with_code(hunk.removed, hunk.old_code)],
        [line for hunk in hunks for line in _with_code(hunk.added, hunk.new_code)],
    )


def _with_code(numbers: list[int], lines: list[str]) -> list[int]:
    return [number for number, line in zip(numbers, lines, strict=True) if line.strip("{}(); ")]
