"""The signs of what a commit changes outside its functions, where the fix may lie instead."""

import re
from collections.abc import Sequence

from fixmine.labels.scorer.edits import Edit
from fixmine.labels.scorer.relations import IDENTIFIER
from fixmine.labels.scorer.signs import Signs
from fixmine.records import CommitFacts, Role

_PROTECTION = re.compile(
    r"escap|saniti|encode|purif|\|\s*[eh]\b|htmlspecial|csrf|token|re\.compile|regex|pattern|max|limit"
)
_TEMPLATES = tuple(
    ".html .htm .jelly .jsp .erb .twig .tpl .vm .ftl .ctp .j2 .hbs .ejs .vue .cshtml .phtml .haml .blade.php".split()
)
_NOT_CODE = ("*", "/*", "//", "# ", "import ", "#include", "use ", "from ", '"')
_MOST_FILES, _MOST_CHARACTERS = 30, 20_000


def add_outside(commit: CommitFacts, edits: Sequence[Edit], all_signs: Sequence[Signs]) -> None:
    product = [file for file in commit.files if file.role not in (Role.TEST, Role.DOCS, Role.DATA)]
    paths = {file.path for file in product[:_MOST_FILES]}
    functions = [function for function in commit.functions if function.path in paths]
    inside = {
        line.strip() for function in functions for line in f"{function.code_before}\n{function.code_after}".split("\n")
    }
    new: list[str] = []
    old: list[str] = []
    in_other_code = 0
    for file in product[:_MOST_FILES]:
        for line in (file.diff or "")[:_MOST_CHARACTERS].split("\n"):
            if (
                line[:1] in ("+", "-")
                and (text := line[1:].strip()) not in inside
                and text
                and not text.startswith(_NOT_CODE)
            ):
                (new if line[0] == "+" else old).append(text)
                in_other_code += not file.language
    new_text, old_text = " ".join(new), " ".join(old)
    in_functions = sum(len(function.removed_lines) + len(function.added_lines) for function in functions)
    names = set(IDENTIFIER.findall(new_text))
    shared: Signs = {
        "files": len(commit.files),
        "data files": sum(file.role == Role.DATA for file in commit.files),
        "test files": sum(file.role == Role.TEST for file in commit.files),
        "templates": sum(file.path.endswith(_TEMPLATES) for file in product),
        "lines in functions": in_functions,
        "lines added outside": len(new),
        "lines removed outside": len(old),
        "lines in other code": in_other_code,
        "protection outside": len(_PROTECTION.findall(new_text.lower())) - len(_PROTECTION.findall(old_text.lower())),
    }
    sources = {file.path for file in product if file.role == Role.SOURCE}
    for edit, signs in zip(edits, all_signs, strict=True):
        signs.update(shared)
        signs["share of the commit"] = (len(edit.old_lines) + len(edit.new_lines)) / (
            1 + len(new) + len(old) + in_functions
        )
        signs["names from outside"] = len(edit.names & names)
        signs["not the project's source"] = edit.function.path not in sources
