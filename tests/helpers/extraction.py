"""Extracting a commit inside the test's own process."""

from fixmine.changes.commits import read_commit
from fixmine.changes.functions import Parser
from fixmine.evidence.from_code import annotate
from fixmine.evidence.roles import role_of
from fixmine.git.objects import Objects


def extract(repo, commit_id):
    return read_commit(Objects([repo.path]), commit_id, Parser())


def changes(repo, commit_id):
    return sorted((f.subject.function.qualified_name, str(f.change)) for f in extract(repo, commit_id).changed)


def fired(repo, commit_id):
    commit = extract(repo, commit_id)
    assert commit.changed
    return {found.annotator for found in annotate(commit, {file.path: role_of(file) for file in commit.files})}
