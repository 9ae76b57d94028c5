import json

import pytest

from fixmine.sources.reading import read_source


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write bytes, text or JSON to a file in the working directory, and read it as a source."""
    monkeypatch.chdir(tmp_path)

    def write_and_read(content, name="input"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_source(name))

    return write_and_read
