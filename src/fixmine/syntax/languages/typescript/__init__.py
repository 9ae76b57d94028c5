"""TypeScript: JavaScript's rules under two grammars, as `<T>x` is a cast in one and JSX in the other."""

import tree_sitter_typescript
from msgspec import structs
from tree_sitter import Language

from fixmine.syntax.grammar.engine import language
from fixmine.syntax.languages import javascript
from fixmine.syntax.languages.javascript.flow import TSX

_PLAIN = Language(tree_sitter_typescript.language_typescript())


def _dialects(code: bytes) -> list[tuple[Language, bytes]]:
    dialects = [(_PLAIN, code), (TSX, code)]
    return dialects[::-1] if b"</" in code or b"/>" in code else dialects


LANGUAGE = language("typescript", structs.replace(javascript.GRAMMAR, dialects=_dialects))
