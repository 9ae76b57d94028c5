"""A real git repository in three lines."""

import subprocess
from pathlib import Path


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--bare", "--initial-branch=main", "--template=")
        self.head = None
        self._time = 1_600_000_000

    def git(self, *arguments, stdin=None):
        command = ["git", "-C", self.path, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode().strip()

    def commit(self, files, message="Change things", **options):
        """A file's value is its content, None to delete it, or (mode, content)."""
        return self.commits([files], message, **options)[0]

    def commits(self, changes, message="Change things", ref="refs/heads/main", parents=None, encoding=None):
        stream = b""
        for mark, files in enumerate(changes, 1):
            self._time += 60
            text = _bytes(message)
            stream += b"commit %b\nmark :%d\ncommitter T <t@example.org> %d +0200\n" % (ref.encode(), mark, self._time)
            stream += (b"encoding %b\n" % encoding.encode() if encoding else b"") + b"data %d\n%b\n" % (len(text), text)
            if mark == 1:
                for word, parent in zip((b"from", b"merge"), parents or filter(None, [self.head]), strict=False):
                    stream += b"%b %b\n" % (word, parent.encode())
            stream += b"".join(_file(_bytes(path), value) for path, value in files.items()) + b"\nget-mark :%d\n" % mark
        ids = self.git("-c", "fastimport.unpackLimit=200", "fast-import", "--quiet", "--force", stdin=stream).split()
        if ref == "refs/heads/main":
            self.head = ids[-1]
        return ids

    def fix(self, path, before, after, message="Fix a flaw"):
        return self.commits([{path: before}, {path: after}], message)[1]

    def lose(self, name):
        """Delete one object, as from a partial or damaged clone; the result puts it back."""
        object_id = self.git("rev-parse", name)
        file = self.path / "objects" / object_id[:2] / object_id[2:]
        content = file.read_bytes()
        file.unlink()
        return lambda: file.write_bytes(content)


def _bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def _file(path, value):
    if value is None:
        return b"D %b\n" % path
    mode, content = value if isinstance(value, tuple) else ("100644", value)
    if mode == "160000":
        return b"M 160000 %b %b\n" % (content.encode(), path)
    return b"M %b inline %b\ndata %d\n%b\n" % (mode.encode(), path, len(_bytes(content)), _bytes(content))


def c_function(name, *statements):
    return f"int {name}(int i)\n{{\n" + "".join(f"\t{statement}\n" for statement in statements) + "}\n"


FLAWED = c_function("pick", "return table[i];")
FIXED = c_function("pick", "if (i > 7) return 0;", "return table[i];")


def snapshot(folder):
    """Every file under a folder, to show that nothing in it changed."""
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).rglob("*") if path.is_file()}
