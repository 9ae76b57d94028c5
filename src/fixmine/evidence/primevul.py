"""PrimeVul's two rules (Ding et al., ICSE 2025): OneFunc and NVDCheck."""

import re
from collections import Counter
from collections.abc import Iterator

from fixmine.evidence import names
from fixmine.records import Change, CommitFacts, Evidence, FunctionFacts

_IDENTIFIER = re.compile(r"[\w$]+")
_FILE_NAME = re.compile(r"(?<![\w+-])[\w+-]++(?:\.[\w+-]++)++")
_MACRO_ARGUMENTS = re.compile(r"\b[A-Z][A-Z0-9_]\w*\((?:\w+, )?(\w+)\)\Z")


def _changed_functions(commit: CommitFacts) -> list[FunctionFacts]:
    """Those with a version before the commit that behaves differently after it."""
    inert = {evidence.function_id for evidence in commit.evidence if evidence.annotator == names.NO_BEHAVIOUR}
    return [function for function in commit.functions if function.change != Change.ADDED and function.id not in inert]


def _is_wholly_read(commit: CommitFacts) -> bool:
    return all(evidence.annotator != names.UNREAD_CODE for evidence in commit.evidence)


def onefunc(commit: CommitFacts) -> Iterator[Evidence]:
    changed = _changed_functions(commit)
    if len(changed) == 1 and _is_wholly_read(commit):
        detail = "It is the only function that the commit changes."
        yield Evidence(names.ONEFUNC, detail, changed[0].path, changed[0].id)


def nvdcheck(commit: CommitFacts) -> Iterator[Evidence]:
    changed = _changed_functions(commit)
    per_file = Counter(function.path for function in changed)
    details: dict[str, str] = {}
    for advisory in commit.grounds.advisories if changed else ():
        if advisory.withdrawn:
            continue
        words, file_names = set(_IDENTIFIER.findall(advisory.text)), set(_FILE_NAME.findall(advisory.text))
        for function in changed:
            file_name = function.path.rpartition("/")[2]
            if _own_name(function) in words:
                details.setdefault(function.id, f"{advisory.id} names the function.")
            elif file_name in file_names and per_file[function.path] == 1:
                details.setdefault(
                    function.id, f"{advisory.id} names {file_name}, and no other function of it changes."
                )
    yield from (Evidence(names.NVDCHECK, details[f.id], f.path, f.id) for f in changed if f.id in details)


def _own_name(function: FunctionFacts) -> str:
    """Advisories call `PHP_FUNCTION(strlen)` strlen."""
    macro = _MACRO_ARGUMENTS.search(function.qualified_name)
    return macro[1] if macro else function.name
