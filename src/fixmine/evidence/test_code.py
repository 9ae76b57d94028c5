"""Test code: by its file, by its syntax, or by its name."""

import re
from collections.abc import Iterator, Mapping

from fixmine.changes.model import CommitChanges, FunctionChange
from fixmine.evidence import names
from fixmine.records import Evidence, Role

# `test_connection` is a common name in a product too, so a name counts only in a class of tests.
_PYTHON_TEST = re.compile(r"(?:\A|\.)(?:Test[A-Z_]\w*|\w+Tests?)\.(?:test\w*|setUp\w*|tearDown\w*)\Z")
_PLAIN_ASSERTIONS = re.compile(rb"def test_\w+\(\)[^\n]*\n(?:.*\n)*?\s*(?:assert\b|with pytest\.)")


def annotate(commit: CommitChanges, roles: Mapping[str, Role]) -> Iterator[Evidence]:
    for function in commit.changed:
        if why := _why(function, roles[function.file]):
            yield Evidence(names.TEST_CODE, why, function.file, function.id)


def _why(function: FunctionChange, role: Role) -> str | None:
    subject = function.subject
    if role is Role.TEST:
        return "It is in a test file."
    if subject.function.marked_as_test:
        return "It is marked as a test."
    if subject.language == "python" and (
        _PYTHON_TEST.search(subject.function.qualified_name) or _PLAIN_ASSERTIONS.match(subject.code)
    ):
        return "It is named like a test."
    return None
