"""What one run of changed lines does."""

from enum import StrEnum
from itertools import pairwise

from fixmine.labels.scorer.vocabulary import groups_of, is_name

_RESULTS = frozenset("err e rc ret res result status error r rv ok".split())


class Form(StrEnum):
    """Each value completes the sentence "It ..."."""

    GUARD = "adds a check with an early exit"
    PROTECTION = "adds a call that escapes, validates or limits"
    CONDITION = "tightens or changes a condition"
    ANNOTATION = "adds an annotation or decorator"
    BRANCH = "adds a branch"
    UNCONDITIONAL = "drops a condition"
    WRAPPING = "wraps a value in a new call"
    CALL_SWAP = "swaps a call for another"
    TYPE = "changes a type"
    ARITHMETIC = "changes arithmetic or a number"
    RELEASE = "changes what is freed or closed"
    CALL = "adds a call"
    MOVE = "moves code to another place or block"
    DELETION = "deletes code"
    OTHER = "adds or rewrites a statement"
    TEXT = "changes a string"
    ERROR = "checks a result or passes on an error"
    ASSIGNMENT = "sets a variable or field"
    ARGUMENT = "adds or drops an argument"
    NAME_SWAP = "swaps a name for another"
    REPORT = "logs or asserts"
    HEADER = "changes the signature"


def form_of(old: list[str], new: list[str], balance: dict[str, int], above: str, in_header: bool) -> Form:
    """`balance` is how many more of each token the new lines have."""
    if in_header:
        return Form.ANNOTATION if balance.get("@", 0) > 0 and new[0] == "@" else Form.HEADER
    if _only_reports(new or old):
        return Form.REPORT
    if not new:
        return Form.DELETION
    gained = {group for token, count in balance.items() if count > 0 for group in groups_of(token)}
    lost = {group for token, count in balance.items() if count < 0 for group in groups_of(token)}
    if "branch" in gained:
        return _new_branch(new, gained)
    if "branch" in lost and "name" not in gained:
        return Form.UNCONDITIONAL
    if not gained.isdisjoint(("logic", "order", "test")) and (_has_condition(new) or above.startswith(("if", "while"))):
        return Form.CONDITION
    called = [
        name for name, following in pairwise(new) if following == "(" and balance.get(name, 0) > 0 and is_name(name)
    ]
    if called:
        return _new_call(called, old, balance)
    return _without_new_calls(old, new, gained, lost)


def _only_reports(tokens: list[str]) -> bool:
    opening = tokens[:4]
    return "=" not in opening and "if" not in tokens and any("reporting" in groups_of(token) for token in opening[:3])


def _has_condition(tokens: list[str]) -> bool:
    return any(token in ("if", "elif", "elsif", "unless", "while", "for") for token in tokens)


def _new_branch(new: list[str], gained: set[str]) -> Form:
    start = next(index for index, token in enumerate(new) if groups_of(token) == ("branch",))
    if next(filter(is_name, new[start + 1 : start + 4]), "") in _RESULTS:
        return Form.ERROR
    return Form.GUARD if "exit" in gained or "failing" in gained else Form.BRANCH


def _new_call(called: list[str], old: list[str], balance: dict[str, int]) -> Form:
    topics = {group for name in called for group in groups_of(name)}
    if not topics.isdisjoint(("hardening", "escaping", "checking", "bounds")):
        return Form.PROTECTION
    if any(following == "(" and balance.get(name, 0) < 0 for name, following in pairwise(old)):
        return Form.CALL_SWAP
    if "release" in topics:
        return Form.RELEASE
    return Form.WRAPPING if old and min(balance.values()) > 0 else Form.CALL


def _without_new_calls(old: list[str], new: list[str], gained: set[str], lost: set[str]) -> Form:
    changed = gained | lost
    if not old:
        return Form.ASSIGNMENT if "assignment" in gained else Form.OTHER
    if "comma" in changed and not (gained and lost):
        return Form.ARGUMENT
    if "type" in gained and "name" not in changed:
        return Form.TYPE
    if "arithmetic" in changed or "number" in changed:
        return Form.ARITHMETIC
    if changed == {"string"}:
        return Form.TEXT
    return Form.NAME_SWAP if len(old) == len(new) and "name" in gained and "name" in lost else Form.OTHER
