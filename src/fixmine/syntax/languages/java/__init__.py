"""Java."""

import re
from functools import lru_cache

from fixmine.syntax.outline import Language, as_name
from fixmine.syntax.scanning.braces import BraceScanner
from fixmine.syntax.scanning.brackets import flatten
from fixmine.syntax.scanning.dialect import BLOCK_COMMENT, CHARACTER, STRING, Dialect, Header, Opens, Scope
from fixmine.syntax.scanning.patterns import WORD, WORD_START, parenthesised, pattern, repeat

_COMMENT = BLOCK_COMMENT + rb"|//[^\n]*+"
_TEXT_BLOCK = rb'"""' + repeat(rb'[^"\\]++', rb"\\.", rb'"(?!"")') + rb'(?:""")?'
_STRING = _TEXT_BLOCK + b"|" + STRING
_LITERALS = (_COMMENT, _STRING, CHARACTER, rb"[/']")
# Only an annotation's parentheses hide braces; elsewhere they may hold an anonymous class.
_ANNOTATION = rb"@[\w.]*+\s*+(?:" + parenthesised(rb"""[^()/"']++""", *_LITERALS, depth=3) + rb"|(?!\())"
_STATEMENT = repeat(rb"""[^;{}/"'@-]++""", _ANNOTATION, *_LITERALS, rb"-(?!>)")

_NAME = WORD_START + b"(" + WORD + b")"
_ANNOTATION_USE = re.compile(rb"@(?!interface\b)\s*+[\w.]++(?:\s*+\( *+\))?")
_TYPE = pattern(rb"(?<![\w$.])(class|interface|enum|record)\s++", b"(", WORD, b")")
_CALL = pattern(_NAME, rb"\s*+(?:< *+>\s*+)?\((?: *+\)|[^()]*+\Z)[\s\[\]]*+(?:throws\b[^()]*+)?\Z")
_NEW = re.compile(rb"\bnew\s++[\w$.\s]*+\Z")
_FIELD = pattern(_NAME, rb"[\s\[\]]*+=")
_LAMBDA = pattern(_NAME, rb"\s*+=\s*+(?:\( *+\)\s*+)?(?:", WORD, rb"\s*+)?->\Z")
_LAST_WORD = pattern(_NAME, rb"\s*+\Z")
_TEST_ANNOTATION = re.compile(
    rb"@(?:\w++\.)*+(?:(?:Parameterized|Repeated|Fuzz)?Test(?:Factory|Template)?|Theory|DataProvider"
    rb"|(?:Before|After)(?:Each|All|Class|Method|Suite|Test)|RunWith|ExtendWith|SpringBootTest)\b"
    rb"|@(?:org\.junit\.)?(?:Before|After)\b(?!\s*\()"  # with arguments, these are AspectJ's
)
_TEST_BASE = re.compile(rb"\bextends\s++[\w.]*TestCase\b")


@lru_cache(maxsize=4096)
def _read_header(text: bytes, scope: Scope) -> Header:
    flat = flatten(text)
    is_test = False
    if b"@" in flat:
        is_test = _TEST_ANNOTATION.search(flat) is not None
        flat = _ANNOTATION_USE.sub(b" ", flat)
    if flat.endswith(b"->"):
        bound = _LAMBDA.search(flat) if scope.kind else None
        return _function(Opens.LAMBDA, bound[1], is_test) if bound else Header(Opens.NOTHING)
    if declared := _TYPE.search(flat):
        return _type(scope, declared[2], declared[1].decode(), is_test or _TEST_BASE.search(flat) is not None)
    if call := _CALL.search(flat):
        before = flat[: call.start()]
        if b"new" in before and _NEW.search(before):
            field = _FIELD.search(before)
            return _type(scope, (field or call)[1], "class")
        if scope.kind == "enum" and as_name(call[1]) != scope.name and before.rstrip()[-1:] in (b"", b","):
            return _type(scope, call[1], "class")
        if scope.kind and before.rstrip()[-1:] not in (b"=", b".", b"(", b","):
            return _function(Opens.FUNCTION, call[1], is_test)
    elif word := _LAST_WORD.search(flat):
        if scope.kind == "record" and as_name(word[1]) == scope.name:
            return _function(Opens.FUNCTION, word[1], is_test)
        if scope.kind == "enum" and word[1] != b"static":
            return _type(scope, word[1], "class")
    elif scope.kind and flat.count(b")") > flat.count(b"(") and flat.rstrip().endswith(b")"):
        return _type(scope, b"", "class")  # its arguments held a body of their own
    # An initialiser: it defines no method itself, but an anonymous class in it may.
    return Header(Opens.SCOPE, scope=Scope(scope.prefix, is_test=scope.is_test))


def _function(opens: Opens, word: bytes, is_test: bool) -> Header:
    name = as_name(word)
    return Header(opens, name, name, is_test=is_test)


def _type(outer: Scope, word: bytes, kind: str, is_test: bool = False) -> Header:
    name = as_name(word)
    prefix = f"{outer.prefix}{name}." if name else outer.prefix
    return Header(Opens.SCOPE, scope=Scope(prefix, name, kind, is_test or outer.is_test))


LANGUAGE = Language("java", BraceScanner(Dialect(_COMMENT, _STRING, _STATEMENT, _read_header)).parse)
