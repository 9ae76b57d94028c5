"""A modified function as runs of changed tokens, with its comments set apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from msgspec import Struct

from fixmine.git.overlap import shared_ends
from fixmine.labels.scorer.forms import Form, form_of
from fixmine.labels.scorer.vocabulary import is_name
from fixmine.records import FunctionFacts, Hunk

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_INTERPOLATED_CALL = r""".[^"'{\n]{0,200}+\{[^}\n(]{0,200}+\("""
_TOKEN = re.compile(
    rf"""[\w$]++|(?=["'])(?!{_INTERPOLATED_CALL}){_STRING}|->|::|[-+*/|&<>:]=|[=!]==?|&&|\|\||\+\+|--|<<|>>|[^\s\\]"""
)
# A longer edit is a rewrite, and its start tells as much as the whole.
_MOST_RUNS, _MOST_CHARACTERS = 20, 1500


class Run(Struct, frozen=True, gc=False):
    """A hunk that changes code. `above` is the line before it."""

    hunk: Hunk
    form: Form
    above: str


class Edit(Struct, frozen=True, gc=False):
    """`gained` and `lost` are the tokens that one side has more of than the other; `names` the gained names.

    `calls` are the names that the new lines call.
    """

    function: FunctionFacts
    runs: list[Run]
    gained: dict[str, int]
    lost: dict[str, int]
    names: set[str]
    calls: set[str]
    comments: str
    old_lines: list[str]
    new_lines: list[str]


def read_edit(function: FunctionFacts) -> Edit:
    before = function.code_before.split("\n")
    header_end = function.start_line + _header_end(before, function.name)
    lexed = list(islice(_code_changes(function.hunks), _MOST_RUNS))
    olds, news = ([side[index] for side in lexed] for index in (1, 2))
    runs = []
    total: dict[str, int] = {}
    calls: set[str] = set()
    for hunk, old, new in lexed:
        balance = _balance(old, new)
        for token, count in balance.items():
            total[token] = total.get(token, 0) + count
        above = before[hunk.below - function.start_line].strip() if hunk.below >= function.start_line else ""
        in_header = max([hunk.below + 1, *hunk.removed]) <= header_end
        is_moved = (not new or new in olds) and (not old or old in news)
        runs.append(Run(hunk, Form.MOVE if is_moved else form_of(old, new, balance, above, in_header), above))
        if not in_header:
            calls.update(name for name, following in pairwise(new) if following == "(")
    gained = {token: count for token, count in total.items() if count > 0}
    return Edit(
        function,
        runs,
        gained,
        lost={token: -count for token, count in total.items() if count < 0},
        names=set(filter(is_name, gained)),
        calls=calls,
        comments=" ".join(hunk.comments for hunk in function.hunks if hunk.comments),
        old_lines=[line for run in runs for line in run.hunk.old_code if line],
        new_lines=[line for run in runs for line in run.hunk.new_code if line],
    )


def _code_changes(hunks: Sequence[Hunk]) -> Iterator[tuple[Hunk, list[str], list[str]]]:
    """Each hunk with its old and new tokens, unless only its comments changed."""
    for hunk in hunks:
        texts = "\n".join(hunk.old_code), "\n".join(hunk.new_code)
        is_long = len(texts[0]) > _MOST_CHARACTERS
        start = max(0, shared_ends(texts[0].encode(), texts[1].encode())[0] - _MOST_CHARACTERS // 2) if is_long else 0
        old, new = (_TOKEN.findall(text, start, start + _MOST_CHARACTERS) for text in texts)
        if old != new or (new and hunk.comments is None):
            yield hunk, old, new


def _balance(old: Sequence[str], new: Sequence[str]) -> dict[str, int]:
    counts = Counter(new)
    for token in old:
        counts[token] = counts.get(token, 0) - 1
    return {token: count for token, count in counts.items() if count}


def _header_end(lines: list[str], name: str) -> int:
    """The index of the line on which the parameters close."""
    depth = 0
    is_named = False
    for index, line in enumerate(lines[:30]):
        is_named |= name in line
        depth += line.count("(") - line.count(")")
        if is_named and (depth <= 0 or line.rstrip().endswith("{")):
            return index
    return 0
