"""The signs of an edit that come from the commit's other functions."""

import re
from collections import Counter
from collections.abc import Sequence

from fixmine.labels.scorer.edits import Edit
from fixmine.labels.scorer.forms import Form
from fixmine.labels.scorer.signs import Signs
from fixmine.labels.scorer.vocabulary import groups_of
from fixmine.records import FunctionFacts

IDENTIFIER = re.compile(r"[A-Za-z_$]\w++")
_EXIT = re.compile(r"throw |raise |return (?:false|False|-1|NULL|nil|err|null|E[A-Z])")
# Past this many, a commit's functions are not searched for calls to each other.
_MOST_CALLEES = 30
_SHARED = (Form.HEADER, Form.NAME_SWAP, Form.GUARD, "conditions", "fix signs", "lost", "fresh names")
_RANKED = ("gained", "lines", "conditions", "fix signs", "comment length", "text on its name", "text on its edit")


def add_similarities(edits: Sequence[Edit], all_signs: Sequence[Signs]) -> None:
    """One edit in many functions is a sweep; a name that spreads is being handed along."""
    shapes = [(frozenset(edit.gained), frozenset(edit.lost)) for edit in edits]
    copies, per_file = Counter(shapes), Counter(edit.function.path for edit in edits)
    tokens = Counter(token for edit in edits for token in edit.gained)
    tested = Counter(
        name for edit, signs in zip(edits, all_signs, strict=True) if signs["conditions"] for name in edit.names
    )
    others = len(edits) - 1
    for edit, signs, shape in zip(edits, all_signs, shapes, strict=True):
        shared = sum([tokens[token] - 1 for token in edit.gained])
        signs["same edit"], signs["share with the same edit"] = copies[shape] - 1, copies[shape] / len(edits)
        signs["likeness"] = shared / (len(edit.gained) * others) if others and edit.gained else -1
        signs["widest name"] = max([tokens[name] for name in edit.names], default=0)
        signs["edits in its file"] = per_file[edit.function.path]
        signs["sets what others test"] = (
            0 if signs["conditions"] else sum([name in tested for name in edit.names - edit.calls])
        )


def add_calls(edits: Sequence[Edit], all_signs: Sequence[Signs]) -> None:
    """A fix tends to lie in the callee, and its support in the callers."""
    by_name = {edit.function.name: signs for edit, signs in zip(edits, all_signs, strict=True)}
    resigned = {name for name, signs in by_name.items() if Form.HEADER in signs}
    searched = list(by_name) if len(by_name) <= _MOST_CALLEES else []
    namesakes = Counter(edit.function.name for edit in edits)
    for edit, signs in zip(edits, all_signs, strict=True):
        own, code = edit.function.name, edit.function.code_after
        callees = [name for name in searched if name != own and name + "(" in code]
        signs["signatures changed"], signs["namesakes"] = len(resigned), namesakes[own] - 1
        signs["follows a signature"] = len((edit.calls & resigned) - {own})
        signs["edited callees"], signs["edited callees in its edit"] = (
            len(callees),
            len(edit.calls.intersection(callees)),
        )
        signs["follows an edited callee"] = sum([name in run.above for run in edit.runs for name in callees])
        signs["strongest callee"] = max([by_name[name]["fix signs"] for name in callees], default=-1)
        for callee in map(by_name.__getitem__, callees):
            callee["edited callers"] = callee.get("edited callers", 0) + 1
            callee["strongest caller"] = max(callee.get("strongest caller", 0), signs["fix signs"])


def add_helpers(edits: Sequence[Edit], all_signs: Sequence[Signs], added: Sequence[FunctionFacts]) -> None:
    """A new function may hold a new check, or only code that an edit gave up."""
    helpers = {function.name: function.code_after[:3000] for function in added}
    for edit, signs in zip(edits, all_signs, strict=True):
        if used := sorted(edit.names & helpers.keys())[:5]:
            code = "\n".join(helpers[name] for name in used)
            names = set(IDENTIFIER.findall(code))
            signs["new helpers"], signs["registers a helper"] = len(used), len(set(used) - edit.calls)
            signs["helper length"], signs["helper exits"] = code.count("\n"), len(_EXIT.findall(code))
            signs["helper protects"] = sum(not {"escaping", "hardening"}.isdisjoint(groups_of(name)) for name in names)
            signs["share of its helper that is old"] = sum(name in edit.function.code_before for name in names) / (
                len(names) or 1
            )
            signs["share moved to its helper"] = sum(line in code for line in edit.old_lines[:50]) / (
                len(edit.old_lines) or 1
            )


def add_standing(all_signs: Sequence[Signs]) -> None:
    """How an edit compares with the others."""
    others = len(all_signs) - 1
    for name in _SHARED:
        present = [bool(signs.get(name)) for signs in all_signs]
        total, key = sum(present), f"others: {name}"
        for signs, own in zip(all_signs, present, strict=True):
            signs[key] = (total - own) / others if others else -1
    for name in _RANKED:
        values = [signs.get(name, 0) for signs in all_signs]
        most, key = max(values), f"{name}, against the most"
        for signs, value in zip(all_signs, values, strict=True):
            signs[key] = value / most if most else -1
