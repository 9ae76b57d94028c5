"""Finds the commits that an advisory's text blames for the flaw.

References do not say which commit fixed a flaw and which brought it in; only the sentence around the id does.
Each id is judged by a window of fixed size, so the work is linear in the text.
"""

import re
from collections.abc import Iterator

_WINDOW = 160
_CUE_TO_ID = 60

_REMEDY = (
    r"fix(?:es)?|patch(?:es)?|mitigations?|remediation|workaround|solution|checks?|validation"
    r"|saniti[sz]ation|escaping|protections?|safeguards?|limits?|hardening"
)
_REPAIRED = r"fixed|patched|addressed|resolved|remediated|mitigated|corrected|solved|reverted|removed"
_FLAW = r"vulnerabilit(?:y|ies)|bugs?|flaws?|issues?|regression|defect|problem|weakness|bypass|overflow|leak"

_ANY_CUE = re.compile(r"introduc|since|caused by|regress")
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,40}\b")
_LINK_START = re.compile(r"https?://\S{0,200}(?:/(?:commits?|c|\+)/|[?&;](?:id|h)=)(?=[0-9a-f]{7})")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\s?\n|\n[-*#]")
_BLAME = re.compile(
    r"\b(?:introduced(?: \w+){0,3}? (?:in|by|with|via)\b|introduced:|introducing commit"
    r"|regress(?:ed|ion) (?:in|from)\b"
    # These two mostly give a reason, so the id has to follow at once.
    r"|(?:since|caused by)(?=(?: the)?(?: git| upstream)?(?: commit| revision)?\W*+$))"
)
# Between the blame and the id, these turn the sentence to the cure. "By the fix for ..." does not.
_TURN = re.compile(
    rf"\b(?:{_REPAIRED}|(?<!^ the )(?<!^ a )(?:{_REMEDY})|before|prior|until|through|to(?= commit)"
    r"|see|upgrade|update|apply)\b"
)
_CLAUSE_START = re.compile(rf",|\b(?:and|but)\b|\b(?:{_FLAW}) (?:that|which)\b")
_ABOUT_A_REMEDY = re.compile(rf"\b(?:{_REMEDY}|{_REPAIRED}|no longer|not|unaffected|safe)\b")
_LACK_OF_A_REMEDY = re.compile(r"\b(?:missing|incomplete|incorrect|improper|insufficient|faulty|lack)\b")
_BROUGHT_A_FLAW = re.compile(
    rf"[`)\],]*+ (?:which |that )?introduce[ds] (?:(?!(?:{_REMEDY})\b)[\w-]++ ){{0,4}}(?:{_FLAW})\b"
    rf"(?! (?:{_REMEDY})\b)"
)


def blamed_ids(text: str) -> Iterator[str]:
    text = text.lower()
    if not _ANY_CUE.search(text):
        return
    text = _LINK_START.sub("", text)
    for mention in _COMMIT_ID.finditer(text):
        before = _SENTENCE_END.split(text[max(0, mention.start() - _WINDOW) : mention.start()])[-1]
        after = text[mention.end() : mention.end() + _WINDOW]
        if _leads_to_blame(" ".join(before.split())) or _BROUGHT_A_FLAW.match(re.sub(r"\s+", " ", after)):
            yield mention[0]


def _leads_to_blame(before: str) -> bool:
    cues = list(_BLAME.finditer(before))
    if not cues:
        return False
    between = _COMMIT_ID.sub("", before[cues[-1].end() :])
    if len(between) > _CUE_TO_ID or _TURN.search(between):
        return False
    # "A fix has been introduced in ..." blames nothing.
    subject = _CLAUSE_START.split(before[: cues[-1].start()])[-1]
    return not _ABOUT_A_REMEDY.search(subject) or bool(_LACK_OF_A_REMEDY.search(subject))
