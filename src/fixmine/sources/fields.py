"""Values from decoded records. A field that is missing, null or of the wrong type reads as empty."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from fixmine.sources import limits

Record = dict[str, object]

# Where OSV's API, NVD 2.0, its mirror and NVD 1.1 keep their list of records.
FEED_FIELDS = ("vulns", "vulnerabilities", "cve_items", "CVE_Items")

_CWE = re.compile(r"\bCWE[-_ :]{0,2}([0-9]{1,9})\b", re.IGNORECASE)
_CVE = re.compile(r"CVE-([0-9]{4})-([0-9]{1,19})")


def values(value: object, *path: str) -> list[object]:
    """Everything at `path`. A list on the way stands for each of its items."""
    found = value if isinstance(value, list) else [value]
    for key in path:
        parents, found = found, []
        for parent in parents:
            child = parent.get(key) if isinstance(parent, dict) else None
            if isinstance(child, list):
                found += child
            elif child is not None:
                found.append(child)
    return found


def texts(value: object, *path: str) -> list[str]:
    """The strings at `path` that are not blank. Whole numbers count: a writer may forget an id's quotes."""
    return [it for item in values(value, *path) if type(item) in (str, int) and (it := str(item).strip())]


def text(value: object, *path: str) -> str:
    """The first of `texts`, or the empty string."""
    if len(path) == 1 and isinstance(value, dict) and isinstance(field := value.get(path[0], ""), str):
        return field.strip()  # Nearly every call.
    return next(iter(texts(value, *path)), "")


def english(descriptions: list[object]) -> str:
    """The English one of several `{lang, value}` objects, or else the first."""
    preferred = [entry for entry in descriptions if text(entry, "lang").lower().startswith("en")]
    return text(preferred, "value") or text(descriptions, "value")


def timestamp(value: object, *path: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text(value, *path).upper())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    # Go writes year 1 for a time that was never set.
    return f"{moment.isoformat(timespec='seconds')}Z" if moment.year > 1 else None


def cwe_ids(labels: Iterable[str]) -> tuple[str, ...]:
    """The CWE ids in `labels`, in numerical order. `NVD-CWE-noinfo` and the like hold none."""
    numbers = {int(number) for label in labels for number in _CWE.findall(label)}
    return tuple(f"CWE-{number}" for number in sorted(numbers))


def advisory_id(written: str) -> str:
    """An id in its issuer's spelling, or the empty string if it cannot be one."""
    if len(written) > limits.ID_LENGTH or not written.isprintable() or "://" in written:
        return ""
    if _CVE.fullmatch(written.upper()):
        return written.upper()
    return "GHSA-" + written[5:].lower() if written.upper().startswith("GHSA-") else written


def is_cve(identifier: str) -> bool:
    return _CVE.fullmatch(identifier) is not None


def id_order(identifier: str) -> tuple[int, int, int, str]:
    """CVEs by year and number, then GHSAs, then the rest."""
    if cve := _CVE.fullmatch(identifier):
        return 0, int(cve[1]), int(cve[2]), identifier
    return 1 if identifier.startswith("GHSA-") else 2, 0, 0, identifier
