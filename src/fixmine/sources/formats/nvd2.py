"""NVD 2.0: an item of an API page or a feed, or the bare object that mirrors keep."""

from fixmine.records import Statement
from fixmine.sources import severity
from fixmine.sources.citing import Citations
from fixmine.sources.fields import Record, advisory_id, cwe_ids, english, text, texts, timestamp, values

_OWN_FIELDS = ("sourceIdentifier", "vulnStatus", "lastModified", "descriptions")
_CVSS_FIELDS = ("cvssMetricV40", "cvssMetricV31", "cvssMetricV30", "cvssMetricV2")


def recognises(record: Record) -> bool:
    return any(field in _unwrapped(record) for field in _OWN_FIELDS)


def read(record: Record) -> Statement:
    cve = _unwrapped(record)
    citations = Citations()
    citations.add_references(texts(cve, "references", "url"))
    metrics = [metric for field in _CVSS_FIELDS for metric in values(cve, "metrics", field)]
    metrics.sort(key=lambda metric: text(metric, "type") != "Primary")
    statement = Statement(
        id=advisory_id(text(cve, "id")),
        origin="nvd2",
        published_at=timestamp(cve, "published"),
        modified_at=timestamp(cve, "lastModified"),
        withdrawn=text(cve, "vulnStatus").lower() == "rejected",
        description=english(values(cve, "descriptions")),
        cwes=cwe_ids(texts(cve, "weaknesses", "description", "value")),
        cvss=severity.from_objects(values(metrics, "cvssData")),
    )
    return citations.attach_to(statement)


def _unwrapped(record: Record) -> Record:
    inner = record.get("cve")
    return inner if isinstance(inner, dict) else record
