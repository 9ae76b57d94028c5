"""One sentence on why an edit has its score, made of facts that a reader can check against the diff."""

from collections.abc import Iterator

from fixmine.labels.scorer.edits import Edit
from fixmine.labels.scorer.forms import Form
from fixmine.labels.scorer.signs import Signs

_MOST_TELLING_FIRST = list(Form)
_LIKELY, _UNLIKELY = 0.8, 0.5


def reason_for(edit: Edit, signs: Signs, score: float) -> str:
    support, doubt = next(_for_a_fix(signs), None), next(_against_a_fix(signs), None)
    if score >= _LIKELY:
        setting = support and f", and {support}"
    elif score >= _UNLIKELY:
        setting = doubt and f", but {doubt}"
    else:
        setting = doubt and f", and {doubt}"
    return f"It {_deed(edit)}{setting or ''}."


def _deed(edit: Edit) -> str:
    if not edit.runs:
        return "changes white space that has a meaning"
    run = min(edit.runs, key=lambda run: _MOST_TELLING_FIRST.index(run.form))
    hunk, start = run.hunk, edit.function.start_line
    if line := next((line for line, code in zip(hunk.removed, hunk.old_code, strict=True) if code), None):
        return f"{run.form} at line {line}"
    return f"{run.form} after line {hunk.below}" if hunk.below >= start else f"{run.form} before line {start}"


def _for_a_fix(signs: Signs) -> Iterator[str]:
    if signs["named"] == 2:
        yield f"the {'advisory' if signs['named by the advisory'] else 'commit message'} names it"
    if signs["edits"] == 1:
        yield "no other function outside tests is edited in substance"
    if signs["same edit"]:
        yield f"the same edit is made in {_others(signs['same edit'])}"
    if signs["its file is named"]:
        yield "the advisory or message names its file"
    if signs["fix signs, against the most"] == 1:
        yield "no other edit of the commit shows more signs of a fix"
    if signs["gained, against the most"] == 1:
        yield "no other edit of the commit adds more"


def _against_a_fix(signs: Signs) -> Iterator[str]:
    if signs["follows a signature"]:
        yield "it calls a function whose signature the commit changes"
    if signs.get("share moved to its helper", 0) >= 0.5:
        yield "its old code moves into a new function"
    if signs["follows an edited callee"] or signs["edited callees in its edit"]:
        yield "it does so at or right after a call of another function that the commit edits"
    if signs["others named"] and not signs["named"]:
        yield "the advisory or message names another function"
    if signs["sets what others test"]:
        yield "it supplies a name that another edit of the commit tests"
    if signs["edits"] > 3:
        yield f"the commit also edits {_others(signs['edits'] - 1)}"
    if signs["templates"] or signs["lines added outside"] or signs["lines removed outside"]:
        yield "the commit also changes code outside functions, where the fix may lie"
    if signs["edits"] > 1:
        yield f"the commit also edits {_others(signs['edits'] - 1)}"


def _others(count: float) -> str:
    return "one other function" if count == 1 else f"{count:.0f} other functions"
