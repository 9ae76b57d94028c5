"""Makes a `Language` of a `Grammar`."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct, structs

from fixmine.syntax.grammar import lexemes
from fixmine.syntax.grammar.extents import settle
from fixmine.syntax.grammar.parsing import Parse, TimedParser
from fixmine.syntax.grammar.recovery import recover_functions
from fixmine.syntax.grammar.settings import Grammar
from fixmine.syntax.grammar.walk import find_functions
from fixmine.syntax.outline import Function, Language, Literal, Outline


class TreeOutline(Struct, frozen=True, weakref=True):
    code: bytes
    functions: Sequence[Function]
    grammar: Grammar
    parse: Parse

    def literals(self, function: Function) -> Sequence[Literal]:
        return lexemes.literals(self.parse.tree, self.code, function, self.grammar.lexicon)

    def tokens(self, function: Function) -> Sequence[bytes]:
        return lexemes.tokens(self.parse.tree, self.code, function, self.grammar.lexicon)


def language(name: str, grammar: Grammar) -> Language:
    return Language(name, partial(_outline, grammar))


def _outline(grammar: Grammar, code: bytes, like: Outline | None) -> Outline:
    earlier = like if isinstance(like, TreeOutline) and like.grammar is grammar else None
    if earlier and earlier.code == code:
        return earlier
    parser = TimedParser()
    parse = parser.best(grammar.dialects(code), earlier.parse if earlier else None)
    if not parse.is_clean and grammar.variants and (variants := grammar.variants(code)):
        parses = (parser.parse(parse.language, variant) for variant in variants)
        functions = _merged([function for each in parses for function in _read(each, code, grammar, parser)])
    else:
        functions = _read(parse, code, grammar, parser)
    return TreeOutline(code, functions, grammar, parse)


def _read(parse: Parse, code: bytes, grammar: Grammar, parser: TimedParser) -> list[Function]:
    if parse.is_clean:
        return settle(find_functions(parse.tree.root_node, code, grammar), code, grammar)
    return settle(recover_functions(parse, code, grammar, parser), code, grammar)


def _merged(functions: list[Function]) -> list[Function]:
    """Functions of several variants that overlap are one function, which has the first header."""
    merged: list[Function] = []
    for function in sorted(functions, key=lambda each: each.start):
        if merged and function.start < merged[-1].end:
            merged[-1] = structs.replace(merged[-1], end=max(merged[-1].end, function.end))
        else:
            merged.append(function)
    return merged
