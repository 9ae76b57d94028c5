"""Which function after a commit is which function before it: by identity, never by the lines of a diff."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import pairwise

from fixmine.changes.model import FunctionVersion
from fixmine.changes.similarity import best_matches

Pair = tuple[FunctionVersion, FunctionVersion]

_WORD = re.compile(rb"[\w\x80-\xff]+")
# How alike two bodies must be, by how much else speaks for their being one function.
_OVERLOAD, _RESCOPED, _RENAMED, _MOVED, _NEVER = 0.2, 0.3, 0.6, 0.7, 2.0


class Pairing:
    """Each step takes what it can pair out of `before` and `after`."""

    def __init__(self, before: list[FunctionVersion], after: list[FunctionVersion]) -> None:
        self.before = before
        self.after = after
        self.pairs: list[Pair] = []

    def within_a_file(self) -> None:
        self._by_key(lambda version: (version.function.qualified_name, version.ordinal, text_of(version)))
        self._by_key(lambda version: (version.function.qualified_name, text_of(version)))
        self._by_key(lambda version: (version.function.qualified_name, _signature(version)), as_many=True)
        self._by_key(lambda version: (version.function.qualified_name, _parameters(version)), as_many=True)
        self._by_likeness(_qualified_name, lambda _old, _new: _OVERLOAD, unless_single=True)
        self._by_key(_qualified_name, as_many=True)
        self._by_key(lambda version: (version.function.name, text_of(version)))
        self._by_likeness(_name, lambda old, _new: _RENAMED if _is_named_after_a_call(old) else _RESCOPED)
        self._by_likeness(lambda _: None, lambda _old, _new: _RENAMED)

    def across_files(self) -> None:
        self._by_key(lambda version: (version.function.qualified_name, text_of(version)))
        self._by_key(lambda version: (version.function.name, text_of(version)))
        self._by_likeness(
            _name,
            lambda old, new: _MOVED if _same_family(old, new) else _NEVER,
        )

    def _by_key(self, key: Callable[[FunctionVersion], Hashable], as_many: bool = False) -> None:
        """Pair equal keys in file order; with `as_many`, only where both sides have equally many."""
        self._take(
            [
                pair
                for olds, news in self._groups(key)
                if not as_many or len(olds) == len(news)
                for pair in zip(olds, news, strict=False)
            ]
        )

    def _by_likeness(
        self,
        key: Callable[[FunctionVersion], Hashable],
        needed: Callable[[FunctionVersion, FunctionVersion], float],
        unless_single: bool = False,
    ) -> None:
        groups = [group for group in self._groups(key) if not unless_single or len(group[0]) + len(group[1]) > 2]
        self._take([pair for olds, news in groups for pair in _most_alike(olds, news, needed)])

    def _groups(
        self, key: Callable[[FunctionVersion], Hashable]
    ) -> list[tuple[list[FunctionVersion], list[FunctionVersion]]]:
        if not self.before or not self.after:
            return []
        olds, news = defaultdict(list), defaultdict(list)
        for version in self.before:
            olds[key(version)].append(version)
        for version in self.after:
            news[key(version)].append(version)
        return [(group, news[shared]) for shared, group in olds.items() if shared in news]

    def _take(self, pairs: list[Pair]) -> None:
        if pairs:
            self.pairs += pairs
            taken = {id(version) for pair in pairs for version in pair}
            self.before = [version for version in self.before if id(version) not in taken]
            self.after = [version for version in self.after if id(version) not in taken]


def text_of(version: FunctionVersion) -> bytes:
    """Converting line endings is not a change."""
    return version.code.replace(b"\r\n", b"\n")


def _most_alike(
    olds: list[FunctionVersion],
    news: list[FunctionVersion],
    needed: Callable[[FunctionVersion, FunctionVersion], float],
) -> list[Pair]:
    matches = best_matches([*map(_phrases, olds)], [*map(_phrases, news)], lambda i, j: needed(olds[i], news[j]))
    return [(olds[i], news[j]) for i, j in matches]


def _phrases(version: FunctionVersion) -> set[Hashable]:
    words = _WORD.findall(version.code, version.function.body_start - version.offset)
    return set(pairwise(words)) or set(words)


def _qualified_name(version: FunctionVersion) -> str:
    return version.function.qualified_name


def _signature(version: FunctionVersion) -> bytes:
    return b"".join(version.code[: version.function.body_start - version.offset].split())


def _parameters(version: FunctionVersion) -> bytes:
    """The signature without its annotations, modifiers and exceptions."""
    return _signature(version).rpartition(version.function.name.encode() + b"(")[2].rpartition(b")")[0]


def _name(version: FunctionVersion) -> str:
    return version.function.name


def _is_named_after_a_call(version: FunctionVersion) -> bool:
    """A callback's or a macro's name is shared by all its siblings, and says nothing."""
    return version.function.qualified_name.endswith(")")


def _same_family(old: FunctionVersion, new: FunctionVersion) -> bool:
    languages = {old.language, new.language}
    return len(languages) == 1 or languages in ({"c", "cpp"}, {"javascript", "typescript"})
