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
_ANNOTATION = rb"@\s*+[\w.]*+\s*+(?:" + parenthesised(rb"""[^()/"']++""", *_LITERALS, depth=5) + rb"|(?!\())"
_STATEMENT = repeat(rb"""[^;{}/"'@-]++""", _ANNOTATION, *_LITERALS, rb"-(?!>)")

_NAME = WORD_START + b"(" + WORD + b")"
_ORDINARY_METHOD = re.compile(
    rb"(?:@Override\s++)?(?:public|protected|private)\s(?:[\w\s<>,.?\[\]]*\s)?(\w++)\([^()]*+\)\s*+(?:throws[\w\s.,]*+)?"
)
_ANNOTATION_USE = re.compile(rb"@(?!interface\b)\s*+[\w.]++(?:\s*+\( *+\))?")
_TYPE = pattern(rb"(?<![\w$.])(class|interface|enum|record)\s++", b"(", WORD, b")")
_CALL = pattern(_NAME, rb"\s*+(?:< *+>\s*+)?\((?: *+\)|[^()]*+\Z)[\s@\[\]]*+(?:throws\b[^()]*+)?\Z")
_NOT_IN_TYPE_NAME = re.compile(rb"[^\w$.\s]")
_FIELD = pattern(_NAME, rb"[\s\[\]]*+=")
_FIELD_WITHOUT_SEMICOLON = re.compile(rb"[^=]*+=[^\n]*+\n\s*+")
_LAMBDA = pattern(_NAME, rb"\s*+=\s*+(?:\( *+\)\s*+){0,2}(?:", WORD, rb"\s*+)?->\Z")
_LAST_WORD = pattern(_NAME, rb"\s*+\Z")
_TEST_ANNOTATION = re.compile(
    rb"@(?:\w++\.)*+(?:(?:Parameterized|Repeated|Fuzz)?Test(?:Factory|Template)?|Theory|DataProvider"
    rb"|(?:Before|After)(?:Each|All|Class|Method|Suite|Test)|RunWith|ExtendWith|SpringBootTest)\b"
    rb"|@(?:org\.junit\.)?(?:Before|After)\b(?!\s*\()"  # with arguments, these are AspectJ's
)
_TEST_BASE = re.compile(rb"\bextends\s++[\w.]*TestCase\b")
_STATEMENTS = (b"if", b"for", b"while", b"switch", b"catch", b"try", b"synchronized")
_BLOCK = "block"


def _read_header(text: bytes, scope: Scope) -> Header:
    if scope.kind == "class" and (method := _ORDINARY_METHOD.fullmatch(text)) and b"record" not in text:
        return _function(Opens.FUNCTION, method[1], is_test=False)
    return _read_any_header(text, scope)


@lru_cache(maxsize=4096)
def _read_any_header(text: bytes, scope: Scope) -> Header:
    flat = flatten(text)
    is_test = False
    if b"@" in flat:
        is_test = _TEST_ANNOTATION.search(flat) is not None
        flat = _ANNOTATION_USE.sub(lambda annotation: b"@" * len(annotation[0]), flat)
    if flat.endswith(b"->"):
        bound = scope.kind != _BLOCK and _LAMBDA.search(flat)
        return _function(Opens.LAMBDA, bound[1], is_test) if bound else Header(Opens.NOTHING)
    if declared := _TYPE.search(flat):
        return _type(scope, declared[2], declared[1].decode(), is_test or _TEST_BASE.search(flat) is not None)
    call = _CALL.search(flat)
    header = _after_call(call, flat[: call.start()], scope, is_test) if call else _after_no_call(flat, scope, is_test)
    # An initialiser defines no method itself, but an anonymous class in it may.
    return header or Header(Opens.SCOPE, scope=Scope(scope.prefix, kind=_BLOCK, is_test=scope.is_test))


def _after_call(call: re.Match[bytes], before: bytes, scope: Scope, is_test: bool) -> Header | None:
    """An anonymous class, an enum constant with a body, or a method."""
    if b"new" in before and b"new" in _NOT_IN_TYPE_NAME.split(before)[-1].split():
        return _type(scope, (_FIELD.search(before) or call)[1], "class")
    previous = before.rstrip(b"@ \t\r\n")[-1:]
    if scope.kind == "enum" and as_name(call[1]) != scope.name and previous in (b"", b","):
        return _type(scope, call[1], "class")
    if scope.kind == _BLOCK or call[1] in _STATEMENTS or previous in (b"=", b".", b"(", b","):
        return None
    field = _FIELD_WITHOUT_SEMICOLON.match(before)
    return _function(Opens.FUNCTION, call[1], is_test, field.end() if field else 0)


def _after_no_call(flat: bytes, scope: Scope, is_test: bool) -> Header | None:
    """A record's compact constructor, or an enum constant with a body."""
    if word := _LAST_WORD.search(flat):
        if scope.kind == "record" and as_name(word[1]) == scope.name:
            return _function(Opens.FUNCTION, word[1], is_test)
        if scope.kind == "enum" and word[1] != b"static":
            return _type(scope, word[1], "class")
    elif scope.kind != _BLOCK and flat.count(b")") > flat.count(b"(") and flat.rstrip().endswith(b")"):
        return _type(scope, b"", "class")  # its arguments held a body of their own
    return None


def _function(opens: Opens, word: bytes, is_test: bool, start: int = 0) -> Header:
    name = as_name(word)
    return Header(opens, name, name, start, is_test)


def _type(outer: Scope, word: bytes, kind: str, is_test: bool = False) -> Header:
    name = as_name(word)
    prefix = f"{outer.prefix}{name}." if name else outer.prefix
    return Header(Opens.SCOPE, scope=Scope(prefix, name, kind, is_test or outer.is_test))


LANGUAGE = Language("java", BraceScanner(Dialect(_COMMENT, _STRING, _STATEMENT, _read_header)).parse)
