"""Choosing the commits that the benchmarks run on."""

import random
import subprocess
from pathlib import Path

SECURITY_WORDS = (
    "CVE-|secur|vulnerab|overflow|XSS|inject|saniti|out.of.bounds|use.after.free|leak|CSRF|denial|attack|exploit"
    "|escap|malicious|crash|unsafe|traversal|permission|validat"
)


def sample_commits(clone: Path, count: int, words: str = SECURITY_WORDS) -> list[str]:
    """A seeded sample of the commits whose message has one of the words, merges aside."""
    command = ["git", "-C", clone, "log", "--no-merges", "--format=%H", "-i", "-E", f"--grep={words}", "HEAD"]
    ids = sorted(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    return random.Random(0).sample(ids, min(count, len(ids)))


def write_table(path: Path, commits_by_clone: dict[Path, list[str]]) -> Path:
    rows = [f"{clone.resolve()},{commit}\n" for clone, commits in commits_by_clone.items() for commit in commits]
    path.write_text("repo,commit\n" + "".join(rows))
    return path
