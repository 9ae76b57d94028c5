"""A modified function as runs of changed tokens, with its comments set apart."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from msgspec import Struct

from fixmine.labels.scorer.forms import Form, form_of
from fixmine.labels.scorer.vocabulary import is_name
from fixmine.records import FunctionFacts

_CODE = (
    r"""[\w$]++|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|->|::|[-+*/|&<>:]=|[=!]==?|&&|\|\||\+\+|--|<<|>>|[^\s\\]"""
)
_SLASHES = r"/\*(?s:.*?)(?:\*/|\Z)|//.*"
_COMMENTS = {"python": r'#.*|"""(?s:.*?)(?:"""|\Z)', "ruby": r"#.*", "php": _SLASHES + r"|#(?!\[).*"}
_BLOCK_COMMENT_START = re.compile(r"(?<!\S)/\*")
# A longer edit is a rewrite, and its start tells as much as the whole.
_MOST_RUNS, _MOST_LINES, _MOST_CHARACTERS = 20, 200, 1500


class Run(Struct, frozen=True, gc=False):
    """One hunk that changes code. `removed` and `added` are line numbers of the file; `above` is the line before."""

    form: Form
    below: int
    removed: list[int]
    added: list[int]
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
    before, after = function.code_before.split("\n"), function.code_after.split("\n")
    header_end = _header_end(before, function.name)
    runs, comments, old_lines, new_lines = [], [], [], []
    total: dict[str, int] = {}
    calls: set[str] = set()
    for hunk in function.hunks[:_MOST_RUNS]:
        taken = [line - function.start_line for line in hunk.removed]
        given = [line - function.start_line_after for line in hunk.added]
        old, _ = _lex(before, taken, function.language)
        new, new_comments = _lex(after, given, function.language)
        comments += new_comments
        if old == new:
            continue
        balance = _balance(old, new)
        for token, count in balance.items():
            total[token] = total.get(token, 0) + count
        start = hunk.below + 1 - function.start_line
        above = before[start - 1].strip() if start else ""
        in_header = max([start, *taken]) <= header_end
        runs.append(Run(form_of(old, new, balance, above, in_header), hunk.below, hunk.removed, hunk.added, above))
        old_lines += [before[index].strip() for index in taken]
        new_lines += [after[index].strip() for index in given]
        if not in_header:
            calls.update(name for name, following in pairwise(new) if following == "(")
    gained = {token: count for token, count in total.items() if count > 0}
    lost = {token: -count for token, count in total.items() if count < 0}
    names = set(filter(is_name, gained))
    return Edit(function, runs, gained, lost, names, calls, " ".join(comments), old_lines, new_lines)


def code_lines(code: str, start_line: int, numbers: list[int], language: str) -> list[int]:
    """Those of a function's lines that hold more than comments and brackets."""
    lines = code.split("\n") if numbers else []
    return [
        number
        for number in numbers[:_MOST_LINES]
        if any(token not in "{}();" for token in _lex(lines, [number - start_line], language)[0])
    ]


def _balance(old: Sequence[str], new: Sequence[str]) -> dict[str, int]:
    counts = Counter(new)
    for token in old:
        counts[token] = counts.get(token, 0) - 1
    return {token: count for token, count in counts.items() if count}


def _lex(lines: list[str], indexes: list[int], language: str) -> tuple[list[str], list[str]]:
    """The tokens and the comments of some lines."""
    if not indexes:
        return [], []
    text = _open_comment(lines, indexes[0], language) + "\n".join([lines[index] for index in indexes])
    found = _lexer(language).findall(text, 0, _MOST_CHARACTERS)
    return [token for _, token in found if token], [comment for comment, _ in found if comment]


@cache
def _lexer(language: str) -> re.Pattern[str]:
    return re.compile(rf"\s*+(?:({_COMMENTS.get(language, _SLASHES)})|({_CODE}))")


def _open_comment(lines: list[str], index: int, language: str) -> str:
    """The opening of the comment or docstring in the middle of which a line starts, if it does."""
    if language == "python":
        return '"""' if "".join(lines[:index]).count('"""') % 2 else ""
    above = "\n".join(lines[max(0, index - 15) : index])
    is_open = above.rfind("/*") > (closed := above.rfind("*/")) and _BLOCK_COMMENT_START.search(above, closed + 1)
    return "/*" if is_open and language != "ruby" else ""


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
