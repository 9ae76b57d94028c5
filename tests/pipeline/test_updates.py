import json
import os
import random
import shutil
from pathlib import Path

import pytest

import fixmine
from fixmine.pipeline import linking, steps

from helpers.datasets import URL, dump, run
from helpers.repos import FIXED, FLAWED, c_function

LATER = "2024-06-01T00:00:00Z"


@pytest.fixture
def commit(project):
    return project.repo.fix("a.c", FLAWED, FIXED)


def test_building_again_does_nothing_and_needs_no_clone(project, commit):
    advisory = project.advisory("GHSA-1", commit)
    first = project.build(advisory)
    before = dump(project.dataset)
    shutil.rmtree(project.clones)
    again = project.build(advisory)
    assert (first.advisories_new, first.commits_new) == (1, 1)
    assert (again.advisories_new, again.advisories_changed, again.commits_new, again.commits_relabelled) == (0, 0, 0, 0)
    assert dump(project.dataset) == before


def test_one_commit_for_three_advisories_and_one_advisory_under_two_ids(project, commit):
    sources = [project.advisory(f"GHSA-{n}", commit) for n in (1, 2, 3)]
    project.build(*sources, project.advisory("PYSEC-1", commit[:10], aliases=["GHSA-1"]))
    assert project.rows("SELECT advisories FROM commits") == [('["GHSA-1","GHSA-2","GHSA-3"]',)]
    assert project.rows("SELECT count(*) FROM advisories") == [(3,)]
    assert project.rows("SELECT count(*) FROM functions") == [(1,)]


def test_a_fix_and_its_backport_belong_to_one_advisory(project, commit):
    backport = project.repo.commits([{"a.c": "\n" + FLAWED}, {"a.c": "\n" + FIXED}], ref="refs/heads/old")[1]
    project.build(project.advisory("GHSA-1", commit, backport))
    assert project.rows("SELECT advisories FROM commits") == [('["GHSA-1"]',)] * 2


def test_spellings_and_forks_of_a_repository_give_one_commit(project, commit):
    fork = "https://github.com/aardvark/widget"
    assert project.clone(fork).fix("a.c", FLAWED, FIXED) == commit
    project.build(
        project.table((URL, commit), (URL + ".git", commit[:8]), (URL.replace("acme", "Acme"), commit), (fork, commit))
    )
    assert project.rows("SELECT repo, other_repos FROM commits") == [(URL, json.dumps([fork]))]


def test_a_changed_description_relabels_without_the_clone(project):
    other = c_function("other", "return 1;")
    commit = project.repo.fix("a.c", FLAWED + other, FLAWED.replace("table", "rows") + other.replace("1", "2"))
    project.build(project.advisory("GHSA-1", commit))
    shutil.rmtree(project.clones)
    report = project.build(project.advisory("GHSA-1", commit, details="A flaw in the pick() function."))
    assert (report.advisories_changed, report.commits_relabelled) == (1, 1)
    assert project.rows("SELECT detail FROM evidence WHERE annotator = 'nvdcheck'") == [("GHSA-1 names the function.",)]


def test_no_vulnerable_label_rests_on_an_advisory_withdrawn_since_the_last_build(project, commit):
    project.build(project.advisory("GHSA-1", commit))
    withdrawal = project.advisory("GHSA-1", commit, withdrawn=LATER, modified=LATER)
    report = project.build(withdrawal)
    assert (report.advisories_withdrawn, report.labels_moved) == (1, {"vulnerable -> uncertain": 1})
    assert project.rows("SELECT reason FROM functions") == [("Its advisory, GHSA-1, was withdrawn.",)]
    assert project.rows("SELECT label FROM files") == [("uncertain",)]
    assert project.skips() == ["withdrawn"]
    assert project.build(withdrawal).advisories_withdrawn == 0
    for policy in ("default", "primevul", "all-changed"):
        assert fixmine.export(project.dataset, project.folder / "out.jsonl", policy=policy).kept == 0


def test_an_older_copy_of_a_record_does_not_bring_it_back(project, commit):
    old = project.advisory("GHSA-1", commit).rename(project.folder / "old.json")
    project.build(old)
    project.build(project.advisory("GHSA-1", commit, withdrawn=LATER, modified=LATER))
    project.build(old)
    assert project.labels() == {"pick": "uncertain"}


def test_a_second_advisory_keeps_the_label_of_a_withdrawn_one(project, commit):
    project.build(project.advisory("GHSA-1", commit), project.advisory("GHSA-2", commit))
    project.build(project.advisory("GHSA-1", commit, withdrawn=LATER))
    assert project.labels() == {"pick": "vulnerable"}


def test_a_corrected_advisory_takes_its_label_along_and_nothing_is_deleted(project, commit):
    project.build(project.advisory("GHSA-1", commit))
    project.build(project.advisory("GHSA-1", project.repo.fix("b.c", FLAWED, FIXED)))
    assert dict(project.rows("SELECT path, label FROM functions")) == {"a.c": "uncertain", "b.c": "vulnerable"}


def test_an_alias_learned_later_merges_two_advisories_and_one_taken_back_parts_them(project, commit):
    project.build(project.advisory("GHSA-1", commit), project.advisory("PYSEC-1", commit))
    separate = dump(project.dataset)
    project.build(project.advisory("PYSEC-1", commit, aliases=["GHSA-1", "CVE-2024-1000"]))
    assert project.rows("SELECT advisories FROM commits") == [('["CVE-2024-1000"]',)]
    assert project.rows("SELECT id, aliases FROM advisories") == [("CVE-2024-1000", '["GHSA-1","PYSEC-1"]')]
    project.build(project.advisory("PYSEC-1", commit))
    assert dump(project.dataset) == separate


def test_the_introducing_commit_is_not_taken_for_the_fix(project):
    _, introduced, fixed = project.repo.commits([{"a.c": FIXED}, {"a.c": FLAWED}, {"a.c": FIXED}])
    references = [{"type": "WEB", "url": f"{URL}/commit/{commit}"} for commit in (introduced, fixed)]
    project.build(
        project.advisory("GHSA-1", details=f"The bug was introduced in {introduced[:8]}.", references=references)
    )
    assert project.rows("SELECT commit_id, introduced_by FROM commits") == [(fixed, introduced)]
    assert project.skips() == ["introducing-commit"]


def test_a_skip_goes_away_once_its_cause_is_mended(project, commit):
    restore = project.repo.lose(f"{commit}:a.c")
    elsewhere = "https://github.com/acme/later"
    project.build(project.table(commit, "beef" * 10, (elsewhere, "v1")))
    assert project.skips() == ["commit-not-found", "missing-object", "no-clone"]
    restore()
    later = project.clone(elsewhere)
    later.git("tag", "v1", later.fix("b.c", FLAWED, FIXED))
    report = project.build(project.table(commit, (elsewhere, "v1")))
    assert (report.commits_new, report.commits_extracted_again, project.skips()) == (1, 1, [])
    assert project.rows("SELECT label FROM functions") == [("vulnerable",)] * 2


def test_a_newer_extractor_never_trades_rows_for_a_worse_clone(project, commit, monkeypatch):
    table = project.table(commit)
    project.build(table)
    before = dump(project.dataset)
    monkeypatch.setattr(steps, "EXTRACTOR_VERSION", steps.EXTRACTOR_VERSION + 1)
    restore = project.repo.lose(f"{commit}:a.c")
    assert project.build(table).commits_extracted_again == 0
    assert dump(project.dataset) == before
    restore()
    assert project.build(table).commits_extracted_again == 1
    assert dump(project.dataset) == before


@pytest.mark.parametrize(("name", "newer"), [("LABELLER_VERSION", 0), ("model_checksum", lambda: 0)])
def test_a_newer_policy_or_scorer_relabels_the_whole_dataset(project, commit, monkeypatch, name, newer):
    project.build(project.table(commit))
    monkeypatch.setattr(linking, name, newer)
    assert project.build(project.advisory("GHSA-1", project.repo.fix("b.c", FLAWED, FIXED))).commits_relabelled == 1


def test_a_dataset_of_an_older_scorer_is_relabelled_without_clones_and_the_build_says_what_moved(
    project, commit, tmp_path
):
    older = tmp_path / "older"
    shutil.copytree(Path(fixmine.__file__).parent, older / "fixmine")
    (older / "fixmine/labels/scorer/model.json").write_text('{"signs": [], "fix": [0.1], "others": {"support": [0]}}')
    table = project.table(commit)
    run("build", table, "-o", project.dataset, "--offline", env=os.environ | {"PYTHONPATH": str(older)})
    assert project.labels() == {"pick": "uncertain"}
    project.build(table, dataset=tmp_path / "clean.db")
    shutil.rmtree(project.clones)
    assert "Labels: 1 uncertain -> vulnerable." in run("build", table, "-o", project.dataset, "--offline").stdout
    assert dump(project.dataset) == dump(tmp_path / "clean.db")


def test_the_result_depends_on_neither_jobs_nor_the_order_of_sources(project):
    chance = random.Random(3)
    versions = [
        {f"f{n % 4}.c": "".join(c_function(f"g{k}", f"return {chance.randrange(2)};") for k in range(4))}
        for n in range(30)
    ]
    commits = project.repo.commits(versions)
    sources = [
        project.advisory(
            f"GHSA-{n}",
            *(commit[: chance.choice([12, 40])] for commit in chance.sample(commits, 3)),
            repo=chance.choice([URL, URL.replace("acme", "ACME")]),
            aliases=[f"CVE-2024-{1000 + chance.randrange(6)}"],
            details=f"A flaw in g{n % 4}.",
        )
        for n in range(10)
    ]
    sources.append(project.table(*commits[::3], "dead" * 10))
    project.build(*sources)
    project.build(*reversed(sources), dataset=project.folder / "parallel.db", jobs=3)
    for part in (sources[5:], sources[:5]):
        project.build(*part, dataset=project.folder / "stepwise.db", jobs=2)
    assert dump(project.folder / "parallel.db") == dump(project.folder / "stepwise.db") == dump(project.dataset)


def test_a_changed_advisory_that_still_gives_no_commit_is_an_error(project):
    for commit in ("beef" * 10, "dead" * 10):
        with pytest.raises(fixmine.NoUsableInputError):
            project.build(project.advisory("GHSA-1", commit))


def test_a_dataset_inside_a_source_folder_is_not_read_as_a_source(project, commit):
    project.advisory("GHSA-1", commit)
    project.build(project.folder)
    assert (project.labels(), project.skips()) == ({"pick": "vulnerable"}, [])


def test_a_source_that_yields_nothing_at_all_is_an_error(project, commit):
    (project.folder / "empty").mkdir()
    with pytest.raises(fixmine.NoUsableInputError, match="holds no files"):
        project.build(project.folder / "empty")
    with pytest.raises(fixmine.NoUsableInputError, match="no commit or tag"):
        project.build(project.table("beef" * 10))
    report = project.build(project.folder / "empty", project.table(commit))
    assert [skip.reason for skip in report.useless_sources] == ["empty"]
