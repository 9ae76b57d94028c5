"""The table of languages. Each has a folder here that defines `LANGUAGE`, imported on first use."""

from functools import cache
from importlib import import_module

from fixmine.syntax.outline import Language

SUFFIXES = {
    "c": "c h",
    "cpp": "cc cpp cxx c++ cp hh hpp hxx h++ inl ipp tcc tpp txx cu cuh ino",
    "java": "java",
    "python": "py pyw",
    "javascript": "js jsx mjs cjs jsm es6",
    "typescript": "ts tsx mts cts",
    "csharp": "cs",
    "go": "go",
    "php": "php phtml php3 php4 php5 php7",
    "ruby": "rb rake gemspec ru",
    "rust": "rs",
}


@cache
def load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language
