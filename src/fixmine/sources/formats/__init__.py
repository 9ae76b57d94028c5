"""Advisory formats. Each module has `recognises(record)` and `read(record)`, and a line in FORMATS."""

from collections.abc import Callable

from fixmine.errors import UnusableError
from fixmine.records import Statement
from fixmine.sources.fields import Record
from fixmine.sources.formats import cve5, nvd2, nvd11, osv, project_kb

# The first that recognises a record reads it. OSV is last because its field names are the least telling.
FORMATS: tuple[tuple[Callable[[Record], bool], Callable[[Record], Statement]], ...] = (
    (cve5.recognises, cve5.read),
    (nvd11.recognises, nvd11.read),
    (nvd2.recognises, nvd2.read),
    (project_kb.recognises, project_kb.read),
    (osv.recognises, osv.read),
)


def read_record(record: object) -> Statement:
    if isinstance(record, dict):
        for recognises, read in FORMATS:
            if recognises(record):
                statement = read(record)
                if not statement.id:
                    raise UnusableError("bad-record", f"The {statement.origin} record has no usable id.")
                return statement
    raise UnusableError("not-an-advisory", "It is not an OSV, CVE 5, NVD or Project KB record.")
