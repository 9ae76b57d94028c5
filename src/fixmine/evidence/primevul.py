"""PrimeVul's two rules (Ding et al., ICSE 2025): OneFunc and NVDCheck."""

import re
from collections import Counter
from collections.abc import Iterator

from fixmine.evidence import names
from fixmine.records import Change, CommitFacts, Evidence, FunctionFacts

_IDENTIFIER = re.compile(r"[\w$]+")
_FILE_NAME = re.compile(r"[\w+-]++(?:\.[\w+-]++)++")
_MACRO_ARGUMENTS = re.compile(r"\b[A-Z][A-Z0-9_]+\((?:\w+, )?(\w+)\)\Z")
# `read` may be a word of the sentence; `read_all`, `readAll` and `read()` are not.
_CODE_LIKE = re.compile(r".*(?:_|\d|.[A-Z]).*")
AS_CODE, AS_WORD, BY_FILE = "as-code", "as-word", "by-file"


def changed_functions(commit: CommitFacts) -> list[FunctionFacts]:
    """Those with a version before the commit that behaves differently after it."""
    inert = {evidence.function_id for evidence in commit.evidence if evidence.annotator == names.NO_BEHAVIOUR}
    return [function for function in commit.functions if function.change != Change.ADDED and function.id not in inert]


def is_wholly_read(commit: CommitFacts) -> bool:
    return all(evidence.annotator != names.UNREAD_CODE for evidence in commit.evidence)


def onefunc(commit: CommitFacts) -> Iterator[Evidence]:
    changed = changed_functions(commit)
    if len(changed) == 1 and is_wholly_read(commit):
        detail = "It is the only function that the commit changes."
        yield Evidence(names.ONEFUNC, detail, changed[0].path, changed[0].id)


def nvdcheck(commit: CommitFacts) -> Iterator[Evidence]:
    """The variant tells how the advisory points at the function."""
    changed = changed_functions(commit)
    per_file = Counter(function.path for function in changed)
    found: dict[str, Evidence] = {}
    for advisory in commit.grounds.advisories if changed else ():
        if advisory.withdrawn:
            continue
        words, file_names = set(_IDENTIFIER.findall(advisory.text)), set(_FILE_NAME.findall(advisory.text))
        for function in changed:
            name, file_name = _own_name(function), function.path.rpartition("/")[2]
            if name in words and _is_written_as_code(name, advisory.text):
                variant, detail = AS_CODE, f"{advisory.id} names the function."
            elif file_name in file_names and per_file[function.path] == 1:
                variant, detail = (
                    BY_FILE,
                    f"{advisory.id} names {file_name}, and no other function of it changes.",
                )
            elif name in words:
                variant, detail = (
                    AS_WORD,
                    f'{advisory.id} has the word "{name}", which is the function\'s name.',
                )
            else:
                continue
            if function.id not in found or found[function.id].variant == AS_WORD != variant:
                found[function.id] = Evidence(names.NVDCHECK, detail, function.path, function.id, variant=variant)
    yield from found.values()


def _own_name(function: FunctionFacts) -> str:
    """Advisories call `PHP_FUNCTION(strlen)` strlen."""
    macro = _MACRO_ARGUMENTS.search(function.qualified_name)
    return macro[1] if macro else function.name


def _is_written_as_code(name: str, text: str) -> bool:
    if _CODE_LIKE.fullmatch(name):
        return True
    word = re.escape(name)
    forms = rf"(?<![\w$]){word}(?:\(|`| (?:function|method)\b)|(?:\w(?:\.|::|#)|\b(?:function|method) ){word}(?![\w$])"
    return re.search(forms, text) is not None
