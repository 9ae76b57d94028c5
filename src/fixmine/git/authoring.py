"""Making a small repository from nothing, for the demo."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pygit2
from pygit2.enums import FileMode

_FIRST_COMMIT_TIME = 1_700_000_000
_DAY = 86_400


def write_history(path: Path, commits: Iterable[tuple[str, Mapping[str, bytes]]]) -> list[str]:
    """Each commit is a message and the files that it writes. The ids are the same every time."""
    repository = pygit2.init_repository(path, bare=True, initial_head="main")
    index = pygit2.Index()
    ids: list[pygit2.Oid] = []
    for message, files in commits:
        for name, content in files.items():
            index.add(pygit2.IndexEntry(name, repository.create_blob(content), FileMode.BLOB))
        who = pygit2.Signature("fixmine demo", "demo@example.org", _FIRST_COMMIT_TIME + _DAY * len(ids), 0)
        ids.append(repository.create_commit(None, who, who, message, index.write_tree(repository), ids[-1:]))
    repository.references.create("refs/heads/main", ids[-1], force=True)
    return [str(commit_id) for commit_id in ids]
