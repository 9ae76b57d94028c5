import copy

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources.samples import (
    CULPRIT,
    FIX,
    OTHER,
    REPO,
    V2,
    V3,
    V4,
    advisory,
    cve5,
    fixes,
    git_range,
    link,
    links,
    nvd2,
    nvd11,
    osv,
    project_kb,
    reasons,
)

from fixmine.errors import UnusableError
from fixmine.records import Citation, Cvss, FoundBy, Statement
from fixmine.sources.formats import read_record
from fixmine.sources.merging import merge

FULL_OSV = osv(
    aliases=["cve-2024-1000", "DEMO-1"],
    related=["CVE-2024-2000"],
    published="2023-05-06T01:00:00.123456789+02:00",
    summary="Short",
    details="Long.\n",
    severity=[{"type": "Ubuntu", "score": "high"}, {"type": "CVSS_V3", "score": V3}],
    database_specific={"cwe_ids": ["CWE-999999", "CWE-79"]},
    affected=git_range({"introduced": CULPRIT}, {"fixed": FIX}, repo=f"{REPO}.git"),
    references=[{"type": "WEB", "url": link(OTHER)}, {"type": "FIX", "url": "https://example.org/bug/1"}],
)


def git_versions(*versions, repo=REPO):
    entries = [{"versionType": "git", "status": "affected", **version} for version in versions]
    return [{"repo": repo, "versions": entries}]


def metric(vector, score, source="Primary"):
    return {"type": source, "cvssData": {"vectorString": vector, "baseScore": score}}


def test_osv():
    assert read_record(FULL_OSV) == Statement(
        "DEMO-1",
        "osv",
        aliases=("CVE-2024-1000",),
        published_at="2023-05-05T23:00:00Z",
        modified_at="2024-01-02T03:04:05Z",
        summary="Short",
        description="Long.",
        cwes=("CWE-79", "CWE-999999"),
        cvss=Cvss(V3, 9.8),
        fixes=(Citation(REPO, FIX, FoundBy.RANGE), Citation(REPO, OTHER, FoundBy.REFERENCE)),
        introduced=(Citation(REPO, CULPRIT, FoundBy.RANGE),),
    )


@pytest.mark.parametrize(
    ("vectors", "expected"),
    [
        ([], None),
        (["nonsense"], None),
        ([V2], Cvss(V2, 7.5)),
        ([V3, V4, V2], Cvss(V4, 9.3)),
        (["CVSS:3.1/AV:?"], Cvss("CVSS:3.1/AV:?", None)),
        (["CVSS:4.0/AV:?", V3], Cvss(V3, 9.8)),
    ],
)
def test_osv_vectors_are_scored(vectors, expected):
    assert read_record(osv(severity=[{"score": vector} for vector in vectors])).cvss == expected


@pytest.mark.parametrize("written", [f"{FIX}.patch", f"{FIX}.", FIX.upper(), f" {FIX}#diff-1"])
def test_dirty_fixed_events(written):
    assert fixes(advisory(osv(affected=git_range({"fixed": written})))) == [FIX]


def test_only_fixed_events_of_git_ranges_are_fixes():
    affected = git_range({"introduced": "0"}, {"last_affected": FIX}, {"limit": OTHER})
    affected += [{"ranges": [{"type": "ECOSYSTEM", "events": [{"fixed": CULPRIT}]}]}]
    merged = advisory(osv(affected=affected))
    assert (merged.fixes, merged.introduced, reasons(merged)) == ((), (), ["no-fix-commit"])


def test_a_reference_typed_introduced_is_no_fix():
    references = [{"type": "INTRODUCED", "url": link(CULPRIT)}, *links(link(CULPRIT), link(FIX))]
    assert fixes(advisory(osv(references=references))) == [FIX]


def test_a_converted_cve_needs_its_fixed_event_confirmed():
    converted = osv("CVE-2024-1000", affected=git_range({"fixed": FIX}, {"fixed": OTHER}))
    assert reasons(advisory(converted)) == ["unconfirmed-fix"] * 2
    for merged in (
        advisory({**converted, "references": links(link(FIX))}),
        advisory(converted, project_kb(FIX)),
    ):
        assert fixes(merged) == [FIX]
        assert [(skip.reason, skip.commit_id) for skip in merged.skips] == [("unconfirmed-fix", OTHER)]


def test_the_end_of_a_bisection_is_no_fix():
    bisected = {"fixed_range": f"{CULPRIT}:{OTHER}"}
    merged = advisory(osv(affected=git_range({"fixed": FIX}, {"fixed": OTHER}, database_specific=bisected)))
    assert (fixes(merged), reasons(merged)) == ([FIX], ["bisection-range"])


@pytest.mark.parametrize(
    ("repo", "revision", "reason"),
    [
        ("/srv/repo", FIX, "bad-repository"),
        ("https://me:s3cret@localhost/a/b?token=s3cret", FIX, "bad-repository"),
        (REPO, "--output=x", "bad-revision"),
        (REPO, "1.2.3", "bad-revision"),
        (REPO, "1234567", "subversion-revision"),
    ],
)
def test_unusable_fixes_are_skips(repo, revision, reason):
    for record in osv(affected=git_range({"fixed": revision}, repo=repo)), project_kb(revision, repo=repo):
        merged = advisory(record)
        assert (fixes(merged), reasons(merged), merged.skips[0].source) == ([], [reason], merged.id)
        assert "s3cret" not in repr(merged)


def test_cve5_reads_every_container_but_the_legacy_copy():
    added = {
        "references": links(link(FIX), link(OTHER)),
        "problemTypes": [{"descriptions": [{"cweId": "CWE-416"}, {"description": "CWE-20 Bad input"}]}],
        "metrics": [{"other": {}}, {"cvssV3_1": {"vectorString": V3, "baseScore": 9.8}}],
    }
    statement = read_record(
        cve5(
            adp=[added],
            descriptions=[{"lang": "es", "value": "Fallo."}, {"lang": "en-US", "value": "Flaw."}],
            references=links(link(FIX)),
            x_legacyV4Record={"references": {"reference_data": links(link(CULPRIT))}},
            tags=["disputed"],
        )
    )
    assert (fixes(statement), statement.cwes, statement.cvss) == (
        [FIX, OTHER],
        ("CWE-20", "CWE-416"),
        Cvss(V3, 9.8),
    )
    assert (statement.description, statement.modified_at) == ("Flaw.", "2024-03-01T00:00:00Z")
    assert not statement.withdrawn


def test_kernel_style_versions():
    affected = git_versions({"version": CULPRIT[:12], "lessThan": FIX[:12]}, {"version": OTHER})
    merged = advisory(cve5(affected=affected, references=links(link(FIX))))
    assert (merged.fixes, merged.skips) == ((Citation(REPO, FIX, FoundBy.RANGE),), ())
    assert [citation.revision for citation in merged.introduced] == [OTHER, CULPRIT[:12]]


def test_misused_git_versions():
    change = {"at": f"{FIX} net: check the length", "status": "unaffected"}
    affected = git_versions({"version": "4.1", "lessThan": "4.19.90-1", "changes": [change]})
    affected += git_versions({"version": "0", "lessThan": OTHER[:12]}, repo="https://git.example.org/")
    merged = advisory(cve5(affected=affected, references=links(link(OTHER))))
    assert (fixes(merged), merged.skips) == ([FIX, OTHER], ())


def test_nvd2_prefers_the_primary_score_and_drops_placeholder_cwes():
    metrics = {
        "cvssMetricV2": [metric(V2, 10.0)],
        "cvssMetricV31": [metric(V3, 9.8, "Secondary"), metric(V3.replace("A:H", "A:N"), 9.1)],
        "ssvcV203": [{}],
    }
    weaknesses = [{"description": [{"value": cwe}]} for cwe in ("NVD-CWE-noinfo", "CWE-79", "CWE-79")]
    statement = read_record({"cve": nvd2(metrics=metrics, weaknesses=weaknesses)})
    assert (statement.cvss.score, statement.cwes) == (9.1, ("CWE-79",))
    assert statement.modified_at == "2024-02-01T10:00:00Z"


def test_nvd11():
    statement = read_record(nvd11())
    assert (statement.id, statement.published_at) == ("CVE-1999-0001", "1999-12-30T05:00:00Z")
    assert (fixes(statement), statement.cwes, statement.cvss) == ([FIX], ("CWE-120",), Cvss(V2, 7.5))


def test_project_kb_uses_links_only_where_no_commit_is_listed():
    notes = [{"text": "Flaw.", "links": [link(OTHER)]}]
    listed = read_record(project_kb(FIX[:7], repo=f"{REPO}.git/ ", notes=notes))
    assert (listed.fixes, listed.description) == ((Citation(REPO, FIX[:7], FoundBy.RANGE),), "Flaw.")
    assert fixes(read_record(project_kb(notes=notes))) == [OTHER]


@pytest.mark.parametrize(
    "record",
    [
        osv(withdrawn="2024-01-01T00:00:00Z", references=links(link(FIX))),
        cve5("REJECTED", rejectedReasons=[{"lang": "en", "value": "A duplicate."}]),
        nvd2(vulnStatus="Rejected"),
        nvd11("** REJECT ** Do not use."),
    ],
)
def test_withdrawal(record):
    merged = advisory(record)
    assert (merged.withdrawn, merged.fixes, reasons(merged)) == (True, (), ["withdrawn"])


@pytest.mark.parametrize("odd", [None, "0000-13-45", "0001-01-01T00:00:00+01:00", 7, [[None]], {"a": 1}])
@pytest.mark.parametrize("field", ["aliases", "published", "modified", "details", "severity", "references"])
def test_an_odd_field_does_not_cost_the_record(field, odd):
    assert FIX in fixes(read_record({**FULL_OSV, field: odd}))


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.sampled_from([FIX, "nan", "CVSS:3.1/", "AV:"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)
RECORDS = [
    FULL_OSV,
    cve5(affected=git_versions({"version": CULPRIT, "lessThan": FIX}), references=links(link(FIX))),
    {"cve": nvd2(metrics={"cvssMetricV31": [metric(V3, 9.8)]})},
    nvd11(),
    project_kb(FIX),
]


@settings(max_examples=150)
@given(st.sampled_from(RECORDS), st.data())
def test_a_mutated_record_gives_an_advisory_or_a_named_refusal(record, data):
    record = copy.deepcopy(record)
    for holder, key in data.draw(st.lists(st.sampled_from(slots(record)), min_size=1, max_size=3)):
        holder[key] = data.draw(JUNK)
    try:
        statement = read_record(record)
    except UnusableError as error:
        refusal = error.reason
    else:
        refusal = None
        assert msgspec.json.decode(msgspec.json.encode(statement), type=Statement) == statement
        merged = merge([statement])
        assert merged.fixes or merged.skips
    assert refusal in (None, "bad-record", "not-an-advisory")
