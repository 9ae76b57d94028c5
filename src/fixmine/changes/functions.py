"""The functions on both sides of a changed file."""

from fixmine import limits
from fixmine.changes.model import FileChange, FileVersion, FunctionVersion
from fixmine.errors import UnusableError
from fixmine.syntax.languages import load
from fixmine.syntax.outline import Outline

_REMEMBERED_BYTES = 80 * limits.MIB
_PROBE = 8000
_MINIFIED_BYTES, _MINIFIED_LINE, _BUNDLED_LINE = 5_000, 500, 100_000


class Parser:
    """Remembers the last outline of each path, since neighbouring versions share nearly all their functions."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], Outline] = {}
        self._bytes = 0

    def both_sides(self, file: FileChange) -> tuple[list[FunctionVersion], list[FunctionVersion]]:
        assert file.language
        if file.language == "javascript" and any(is_minified(side) for side in (file.before, file.after)):
            raise UnusableError("minified", "It is minified, so its functions are not extracted.")
        before, after = (self._functions(side, file.path, file.language) for side in (file.before, file.after))
        return before, after

    def _functions(self, file: FileVersion | None, key_path: str, language: str) -> list[FunctionVersion]:
        if file is None or file.code is None:
            return []
        code = file.code
        if code.count(b"\n", 0, _PROBE) == 0 and code.count(b"\r", 0, _PROBE) > 1:
            raise UnusableError("unparsable", "Its lines end in CR alone, and fixmine counts lines by LF.")
        outline = self._outline((key_path, language), code)
        ordinals: dict[str, int] = {}
        versions = []
        line, counted = 1, 0
        for function in outline.functions:
            offset = code.rfind(b"\n", counted, function.start) + 1
            if offset < counted or code[offset : function.start].strip(b" \t"):
                offset = function.start
            text = code[offset : function.end]
            start_line = line + code.count(b"\n", counted, offset)
            line, counted = start_line + text.count(b"\n"), function.end
            ordinal = ordinals[function.qualified_name] = ordinals.get(function.qualified_name, 0) + 1
            versions.append(
                FunctionVersion(file.path, language, ordinal, outline, function, offset, text, start_line, line)
            )
        return versions

    def _outline(self, key: tuple[str, str], code: bytes) -> Outline:
        like = self._latest.pop(key, None)
        self._bytes -= _weight(key, like) if like else 0
        outline = like if like and like.code == code else load(key[1]).parse(code, like)
        self._latest[key] = outline
        self._bytes += _weight(key, outline)
        while self._bytes > _REMEMBERED_BYTES and len(self._latest) > 1:
            oldest = next(iter(self._latest))
            self._bytes -= _weight(oldest, self._latest.pop(oldest))
        return outline


def _weight(key: tuple[str, str], outline: Outline) -> int:
    return len(outline.code) * load(key[1]).outline_bytes_per_byte


def is_minified(file: FileVersion | None) -> bool:
    code = (file and file.code) or b""
    if len(code) > _BUNDLED_LINE and max(map(len, code.split(b"\n"))) > _BUNDLED_LINE:
        return True
    return len(code) > _MINIFIED_BYTES and len(code) > _MINIFIED_LINE * code.count(b"\n")
