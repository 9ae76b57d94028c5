"""Small records in each format, and short ways to look at results."""

from fixmine.records import Skip, Statement
from fixmine.sources.formats import read_record
from fixmine.sources.merging import merge

REPO = "https://github.com/acme/widget"
FIX, OTHER, CULPRIT = "a1" * 20, "b2" * 20, "c3" * 20
V2 = "AV:N/AC:L/Au:N/C:P/I:P/A:P"
V3 = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"
V4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N"


def link(commit, repo=REPO):
    return f"{repo}/commit/{commit}"


def links(*urls):
    return [{"url": url} for url in urls]


def git_range(*events, repo=REPO, **fields):
    return [{"ranges": [{"type": "GIT", "repo": repo, "events": list(events)}], **fields}]


def osv(identifier="DEMO-1", **fields):
    return {"id": identifier, "modified": "2024-01-02T03:04:05Z", **fields}


def cve5(state="PUBLISHED", adp=(), **cna):
    metadata = {"cveId": "CVE-2024-1000", "state": state, "dateUpdated": "2024-03-01T00:00:00"}
    return {"cveMetadata": metadata, "containers": {"cna": cna, "adp": list(adp)}}


def nvd2(**fields):
    return {"id": "CVE-2024-1000", "lastModified": "2024-02-01T10:00:00.123", **fields}


def nvd11(description="Overflow."):
    return {
        "cve": {
            "CVE_data_meta": {"ID": "CVE-1999-0001"},
            "description": {"description_data": [{"lang": "en", "value": description}]},
            "problemtype": {"problemtype_data": [{"description": [{"value": "CWE-120"}]}]},
            "references": {"reference_data": links(link(FIX))},
        },
        "impact": {"baseMetricV2": {"cvssV2": {"vectorString": V2, "baseScore": 7.5}}},
        "publishedDate": "1999-12-30T05:00Z",
    }


def project_kb(*revisions, repo=REPO, **fields):
    commits = [{"id": revision, "repository": repo} for revision in revisions]
    return {"vulnerability_id": "CVE-2024-1000", "fixes": [{"id": "main", "commits": commits}], **fields}


def advisory(*records):
    return merge([read_record(record) for record in records])


def fixes(holder):
    return [citation.revision for citation in holder.fixes]


def reasons(merged):
    return [skip.reason for skip in merged.skips]


def outline(items):
    """Each item as a statement's id, a citation's revision, or a skip's reason and source."""
    return [
        (it.reason, it.source) if isinstance(it, Skip) else it.id if isinstance(it, Statement) else it.revision
        for it in items
    ]
