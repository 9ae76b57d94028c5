"""The signs that the model reads, as numbers by name. This file has those of an edit seen alone."""

import re

from fixmine.labels.scorer.edits import Edit
from fixmine.labels.scorer.forms import Form
from fixmine.labels.scorer.vocabulary import groups_of

# A sign that is absent is 0, and -1 means that it does not apply.
Signs = dict[str, float]

_FIX_FORMS = frozenset((Form.GUARD, Form.PROTECTION, Form.CONDITION, Form.WRAPPING))
_FIX_GROUPS = ("net hardening", "net escaping", "net checking", "net order", "net bounds")
_WARNING = re.compile(
    r"secur|cve-|prevent|avoid|overflow|attack|malicious|safe|ensure|make sure|must|reject|saniti|escap|check|limit"
    r"|valid|untrusted|bound"
)
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct")


def own_signs(edit: Edit) -> Signs:
    function = edit.function
    signs: Signs = {}
    for direction, tokens in ((1, edit.gained), (-1, edit.lost)):
        for token, count in tokens.items():
            for group in groups_of(token):
                name = "net " + group
                signs[name] = signs.get(name, 0) + direction * count
    for run in edit.runs:
        signs[run.form] = signs.get(run.form, 0) + 1 / len(edit.runs)
    length = function.code_before.count("\n") + 1
    fresh = sum([name not in function.code_before for name in edit.names])
    first_line = next((run.hunk.below for run in edit.runs if run.form is not Form.HEADER), None)
    signs["gained"], signs["lost"] = sum(edit.gained.values()), sum(edit.lost.values())
    signs["runs"], signs["lines"] = len(edit.runs), length
    signs["lines added"], signs["share removed"] = len(edit.new_lines), len(edit.old_lines) / length
    signs["first run at"] = -1 if first_line is None else (first_line - function.start_line) / length
    signs["fresh names"], signs["share of fresh names"] = fresh, fresh / len(edit.names) if edit.names else -1
    signs["comment length"], signs["warnings in comments"] = (
        len(edit.comments),
        len(_WARNING.findall(edit.comments.lower())),
    )
    signs["constructor"] = function.name in _CONSTRUCTORS or function.qualified_name.count(function.name) > 1
    signs["conditions"] = sum([run.form in (Form.GUARD, Form.CONDITION, Form.BRANCH) for run in edit.runs])
    signs["fix signs"] = (
        len(_FIX_FORMS.intersection(signs))
        + sum([signs.get(group, 0) > 0 for group in _FIX_GROUPS])
        + (signs.get("net danger", 0) < 0)
        + (signs["conditions"] > 0 and not fresh)
    )
    signs["memory-unsafe language"] = function.language in ("c", "cpp")
    signs["php"], signs["java"] = function.language == "php", function.language == "java"
    return signs
