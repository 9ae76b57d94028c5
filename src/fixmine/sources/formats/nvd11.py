"""NVD 1.1: an item of the retired yearly feeds."""

from fixmine.records import Statement
from fixmine.sources import severity
from fixmine.sources.citing import Citations
from fixmine.sources.fields import Record, advisory_id, cwe_ids, english, text, texts, timestamp, values


def recognises(record: Record) -> bool:
    return bool(values(record, "cve", "CVE_data_meta"))


def read(record: Record) -> Statement:
    cve, impact = record["cve"], record.get("impact")
    description = english(values(cve, "description", "description_data"))
    ratings = values(impact, "baseMetricV3", "cvssV3") + values(impact, "baseMetricV2", "cvssV2")
    citations = Citations()
    citations.add_references(texts(cve, "references", "reference_data", "url"))
    statement = Statement(
        id=advisory_id(text(cve, "CVE_data_meta", "ID")),
        origin="nvd11",
        published_at=timestamp(record, "publishedDate"),
        modified_at=timestamp(record, "lastModifiedDate"),
        withdrawn=description.startswith(("** REJECT **", "Rejected reason:")),
        description=description,
        cwes=cwe_ids(texts(cve, "problemtype", "problemtype_data", "description", "value")),
        cvss=severity.from_objects(ratings),
    )
    return citations.attach_to(statement)
