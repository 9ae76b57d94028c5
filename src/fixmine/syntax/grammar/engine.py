"""Makes a `Language` of a `Grammar`."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from msgspec import Struct, structs

from fixmine.syntax.grammar import lexemes
from fixmine.syntax.grammar.extents import settle
from fixmine.syntax.grammar.parsing import Parse, TimedParser
from fixmine.syntax.grammar.recovery import recover_functions
from fixmine.syntax.grammar.reuse import Records
from fixmine.syntax.grammar.settings import Grammar
from fixmine.syntax.grammar.walk import find_functions
from fixmine.syntax.outline import Function, Language, Literal, Outline


class TreeOutline(Struct, frozen=True):
    code: bytes
    functions: Sequence[Function]
    grammar: Grammar
    parse: Parse
    records: Records

    def literals(self, function: Function) -> Sequence[Literal]:
        return lexemes.literals(self.parse.tree, self.code, function, self.grammar.lexicon)

    def tokens(self, function: Function) -> Sequence[bytes]:
        return lexemes.tokens(self.parse.tree, self.code, function, self.grammar.lexicon)


def language(name: str, grammar: Grammar) -> Language:
    return Language(name, partial(_outline, grammar), outline_bytes_per_byte=40)


def _outline(grammar: Grammar, code: bytes, like: Outline | None) -> Outline:
    earlier = like if isinstance(like, TreeOutline) and like.grammar is grammar else None
    if earlier and earlier.code == code:
        return earlier
    parser = TimedParser()
    parse = parser.best(grammar.dialects(code), earlier.parse if earlier else None)
    records = Records(code)
    if parse.is_clean:
        known = earlier.records if earlier and earlier.parse.language is parse.language else None
        functions = settle(find_functions(parse.tree.root_node, code, grammar, known), code, grammar, records)
    else:
        variants = [parser.parse(parse.language, text) for text in grammar.variants(code)] or [parse]
        readings = (settle(recover_functions(each, code, grammar, parser), code, grammar) for each in variants)
        functions = _merged(chain.from_iterable(readings))
    return TreeOutline(code, functions, grammar, parse, records)


def _merged(functions: Iterable[Function]) -> list[Function]:
    """Functions of several variants that overlap are one function, which has the first header."""
    merged: list[Function] = []
    for function in sorted(functions, key=lambda each: each.start):
        if merged and function.start < merged[-1].end:
            merged[-1] = structs.replace(merged[-1], end=max(merged[-1].end, function.end))
        else:
            merged.append(function)
    return merged
