"""Input as it may be shown in a skip or an error: valid UTF-8, short, and without credentials."""

import os
import re

from fixmine.errors import UnusableError
from fixmine.records import Skip, as_text

_SCHEME = re.compile(r"(?:[A-Za-z][A-Za-z0-9+]{0,15}://)?")
_QUERY = re.compile(r"[?#]")
_QUOTED_LENGTH = 120


def readable_path(path: str | os.PathLike[str]) -> str:
    return as_text(os.fsencode(path))


def redacted(url: str) -> str:
    """Drop all that could be a secret, even from a URL too broken to take apart."""
    rest = _SCHEME.sub("", url, count=1)
    scheme = url.removesuffix(rest)
    user, _, location = rest.rpartition("@")
    if _QUERY.search(user):
        location = "..."
    return scheme + _QUERY.split(location, maxsplit=1)[0]


def quoted(value: str) -> str:
    shown = redacted(value) if re.search("[/:@]", value) else value
    return repr(shown if len(shown) <= _QUOTED_LENGTH else shown[:_QUOTED_LENGTH] + "...")


def skip_for(error: UnusableError, source: str) -> Skip:
    return Skip(error.reason, error.detail, source)
