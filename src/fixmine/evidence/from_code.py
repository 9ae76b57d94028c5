"""The annotators that read a commit's code. They run once, in the worker that extracts it."""

from collections.abc import Iterator, Mapping

from fixmine.changes.model import CommitChanges
from fixmine.evidence import names, no_behaviour, releases, test_code
from fixmine.records import Evidence, Role


def _file_roles(_: CommitChanges, roles: Mapping[str, Role]) -> Iterator[Evidence]:
    for path, role in roles.items():
        if role is not Role.SOURCE:
            yield Evidence(names.FILE_ROLE, f"The file's role is {role}.", path, variant=role)


def _unread_code(commit: CommitChanges, roles: Mapping[str, Role]) -> Iterator[Evidence]:
    """Without all of the product's code, no function can be called the only one that changed."""
    other_files = {file.path for file in commit.files if not file.language or roles[file.path] not in _PRODUCT}
    if unread := [skip.path for skip in commit.skips if skip.path not in other_files]:
        yield Evidence(names.UNREAD_CODE, f"The functions of {unread[0]} could not be read.")


_PRODUCT = (Role.SOURCE, Role.VENDORED)
ANNOTATORS = (_file_roles, _unread_code, test_code.annotate, no_behaviour.annotate, releases.annotate)


def annotate(commit: CommitChanges, roles: Mapping[str, Role]) -> list[Evidence]:
    return [evidence for annotator in ANNOTATORS for evidence in annotator(commit, roles)]
