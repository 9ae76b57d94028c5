"""C. It shares its scanner with C++, since a `.h` file may hold either."""

import re

from fixmine.syntax.languages.c.headers import read_header
from fixmine.syntax.outline import Language
from fixmine.syntax.scanning.braces import BraceScanner
from fixmine.syntax.scanning.dialect import CHARACTER, STRING, Dialect
from fixmine.syntax.scanning.patterns import parenthesised, pattern, repeat
from fixmine.syntax.scanning.preprocessor import COMMENT

_AFTER_RAW_QUOTE = rb'(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))'
_RAW_START = re.compile(b'R"' + _AFTER_RAW_QUOTE + rb'[^\s()\\"]{0,16}\(')
_RAW_STRING = b'"' + _AFTER_RAW_QUOTE + rb'(?P<mark>[^\s()\\"]{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
_PARENTHESES = parenthesised(rb"""[^()/"'#]++""", COMMENT, STRING, CHARACTER, rb"[/']", depth=4)


def _without_raw_strings(code: bytes) -> bytes:
    """Turn raw strings into plain ones of the same length, so that no other pattern must know them."""
    if not _RAW_START.search(code):
        return code
    return pattern(b"|".join([_RAW_STRING, COMMENT, STRING, CHARACTER])).sub(_plain_string, code)


def _plain_string(match: re.Match[bytes]) -> bytes:
    return match[0] if match["mark"] is None else b'"' + b"x" * (len(match[0]) - 2) + b'"'


SCANNER = BraceScanner(
    Dialect(
        comment=COMMENT,
        string=STRING,
        statement=repeat(rb"""[^;{}(/"'#]++""", _PARENTHESES, COMMENT, STRING, CHARACTER, rb"[/']"),
        read_header=read_header,
        preprocessed=True,
        simplify=_without_raw_strings,
    )
)
LANGUAGE = Language("c", SCANNER.parse)
