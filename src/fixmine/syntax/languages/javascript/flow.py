"""Flow's annotations, which TypeScript's grammar reads but for a few forms."""

import tree_sitter_typescript
from tree_sitter import Language

TSX = Language(tree_sitter_typescript.language_tsx())


def as_typescript(code: bytes) -> bytes:
    return code
