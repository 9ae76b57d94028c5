"""Paths as users write them."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]


def user_path(path: StrPath) -> Path:
    """`~` is the home folder. As in a shell, an unknown `~name` stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on it
