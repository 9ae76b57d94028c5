"""Edits that change no behaviour: comments, layout, and names that nothing outside the function sees."""

import re
from collections.abc import Iterator, Mapping

from fixmine.changes.model import CommitChanges, FunctionVersion
from fixmine.evidence import names
from fixmine.records import Evidence, Role

_WORD_BYTES = bytes(byte for byte in range(256) if byte > 127 or chr(byte).isalnum() or byte == ord("_"))
_OTHER_BYTES = bytes(set(range(256)) - set(_WORD_BYTES))
_SPACE_OUT = bytes.maketrans(_OTHER_BYTES, b" " * len(_OTHER_BYTES))
_NAME = re.compile(rb"\$?[A-Za-z_]\w*")
_TYPE_PART = re.compile(rb"[A-Za-z_]\w*|[*&<>\[\]]|::")
_NOT_TYPES = frozenset(
    b"return else case goto throw new delete sizeof do yield await typeof in not if elif while assert raise print "
    b"echo extern global import del go defer break continue struct enum union class".split()
)
_ASSIGNING_DECLARES = ("python", "ruby", "php")


def annotate(commit: CommitChanges, _: Mapping[str, Role]) -> Iterator[Evidence]:
    for function in commit.changed:
        if function.before and function.after and (why := _why(function.before, function.after)):
            yield Evidence(names.NO_BEHAVIOUR, why, function.file, function.id)


def _why(before: FunctionVersion, after: FunctionVersion) -> str | None:
    # Tokens are dear, and most edits show in the words and in the punctuation alike.
    old, new = _without_literals(before), _without_literals(after)
    if old.translate(None, _OTHER_BYTES) == new.translate(None, _OTHER_BYTES):
        return "Only comments or layout changed." if before.tokens == after.tokens else None
    not_punctuation = _WORD_BYTES + b" \t\r\n"
    if old.translate(None, not_punctuation) != new.translate(None, not_punctuation):
        return None
    old_words, new_words = (code.translate(_SPACE_OUT).split() for code in (old, new))
    swaps = _swaps(old_words, new_words)
    if swaps and not any(b"." + name in old for name, _ in swaps) and _renames(before, after):
        return "Only its own name or local names changed."
    return None


def _swaps(old: list[bytes], new: list[bytes]) -> set[tuple[bytes, bytes]]:
    """The names that differ, if each is replaced throughout by one that was not there before."""
    if len(old) != len(new):
        return set()
    pairs = set(zip(old, new, strict=True))
    swaps = {pair for pair in pairs if pair[0] != pair[1]}
    involved = [name for pair in swaps for name in pair]
    # A name inside a string may be a use too.
    kept = set(_NAME.findall(b" ".join(name for name, other in pairs if name == other)))
    is_clean = len(set(involved)) == len(involved) and all(map(_NAME.fullmatch, involved)) and kept.isdisjoint(involved)
    return swaps if is_clean else set()


def _without_literals(version: FunctionVersion) -> bytes:
    edges = [version.offset, *(edge for literal in version.literals for edge in (literal.start, literal.end))]
    spans = zip(edges[::2], [*edges[1::2], version.function.end], strict=True)
    return b"".join([version.outline.code[start:end] for start, end in spans])


def _renames(before: FunctionVersion, after: FunctionVersion) -> bool:
    tokens, swaps = before.tokens, _swaps(before.tokens, after.tokens)
    own_names = (before.function.name.encode(), after.function.name.encode())
    return bool(swaps) and all(
        (swap == own_names and tokens.count(swap[0]) == 1) or _is_local(swap[0], tokens, before.language)
        for swap in swaps
    )


def _is_local(name: bytes, tokens: list[bytes], language: str) -> bool:
    uses = [index for index, token in enumerate(tokens) if token == name]
    if len(uses) < 2 or any(tokens[index - 1] in (b".", b"->", b"::", b"@", b"?.") for index in uses):
        return False
    first = uses[0]
    following = tokens[first + 1]
    start = first
    while start and _TYPE_PART.fullmatch(tokens[start - 1]):
        start -= 1
    starts_statement = tokens[start - 1][:1] in (b";", b"{", b"}", b"\n") or tokens[start - 2 : start] == [
        b"for",
        b"(",
    ]
    if start == first:
        assigns = following == b":=" or (following == b"=" and language in _ASSIGNING_DECLARES)
        return assigns and starts_statement and not _is_keyword_or_key(uses, tokens)
    is_typed = _NAME.fullmatch(tokens[start]) is not None and _NOT_TYPES.isdisjoint(tokens[start:first])
    return (
        is_typed and starts_statement and following in (b"=", b";", b",", b"[") and not _is_keyword_or_key(uses, tokens)
    )


def _is_keyword_or_key(uses: list[int], tokens: list[bytes]) -> bool:
    """In `f(name=1)`, `{name: 1}` and `{name}`, the name is seen outside."""
    return any(
        tokens[index - 1] in (b"(", b",", b"{")
        and tokens[index + 1 : index + 2] in ([b"="], [b":"], [b"}"])
        and index != uses[0]
        for index in uses
    )
