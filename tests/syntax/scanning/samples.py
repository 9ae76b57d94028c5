"""The cases in `cases/`: double angle quotes stand around each function, and single ones around its name."""

import re
from pathlib import Path
from typing import NamedTuple

from fixmine.syntax.languages import load

LANGUAGES = ("c", "cpp", "java", "python")


class Case(NamedTuple):
    language: str
    title: str
    marked: str


def unmarked(text):
    return re.sub("[«»‹›]", "", text).encode()


def parse(language, code, like=None):
    return load(language).parse(code.encode() if isinstance(code, str) else code, like)


def _read(language):
    text = (Path(__file__).parent / "cases" / f"{language}.txt").read_text(encoding="utf-8")
    return [Case(language, *case.split("\n", 1)) for case in re.split("^==== ", text, flags=re.MULTILINE)[1:]]


CASES = [case for language in LANGUAGES for case in _read(language)]
