"""CVE JSON 5, as in the CVE Program's cvelistV5."""

from fixmine.records import Statement
from fixmine.sources import severity
from fixmine.sources.citing import Citations
from fixmine.sources.fields import Record, advisory_id, cwe_ids, english, text, texts, timestamp, values
from fixmine.sources.revisions import leading_id

_CVSS_FIELDS = ("cvssV4_0", "cvssV3_1", "cvssV3_0", "cvssV2_0")


def recognises(record: Record) -> bool:
    return "cveMetadata" in record


def read(record: Record) -> Statement:
    metadata = record["cveMetadata"]
    issuer = values(record, "containers", "cna")
    containers = issuer + values(record, "containers", "adp")
    citations = Citations()
    citations.add_references(texts(containers, "references", "url"))
    for product in values(containers, "affected"):
        repo = text(product, "repo")
        for entry in values(product, "versions"):
            if text(entry, "versionType").lower() == "git":
                _add_versions(citations, repo, entry)
    problems = values(containers, "problemTypes", "descriptions")
    metrics = values(containers, "metrics")
    statement = Statement(
        id=advisory_id(text(metadata, "cveId")),
        origin="cve5",
        published_at=timestamp(metadata, "datePublished"),
        modified_at=timestamp(metadata, "dateUpdated") or timestamp(metadata, "dateRejected"),
        withdrawn=text(metadata, "state").upper() == "REJECTED",
        summary=text(issuer, "title"),
        description=english(values(issuer, "descriptions") or values(issuer, "rejectedReasons")),
        # Older records give the id only in words.
        cwes=cwe_ids(text(problem, "cweId") or text(problem, "description") for problem in problems),
        cvss=severity.from_objects(item for field in _CVSS_FIELDS for item in values(metrics, field)),
    )
    return citations.attach_to(statement)


def _add_versions(citations: Citations, repo: str, entry: object) -> None:
    """Most issuers put release numbers under `versionType: git`, so only what looks like an id is read."""
    changes = values(entry, "changes")
    ends = [text(change, "at") for change in changes if text(change, "status") == "unaffected"]
    if text(entry, "status") == "affected":
        ends.append(text(entry, "lessThan"))
        if (start := text(entry, "version")) not in ends:
            citations.add_introducing(repo, start)
    for end in filter(leading_id, ends):
        citations.add_fix(repo, end)
