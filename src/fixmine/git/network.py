"""Running the `git` program against a remote: never a prompt, never a hook, and a bounded number of tries."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from fixmine import limits
from fixmine.errors import UnusableError
from fixmine.records import as_text

_WAITS_BEFORE_RETRY = (1, 3, 9)
_SETTINGS = {
    "credential.helper": "",  # an advisory must not reach the user's private repositories
    "core.askPass": "",
    "core.hooksPath": os.devnull,
    "protocol.ext.allow": "never",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "http.lowSpeedLimit": "100",
    "http.lowSpeedTime": str(limits.GIT_STALL_SECONDS),
}
# Inherited from a hook or a script, these would send git to some other repository.
_REDIRECTING = re.compile(r"GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|\w*OBJECT_DIRECTOR\w+)")
_PASSING = re.compile(
    r"error: (?:403|408|429|5\d\d)|HTTP (?:403|408|429|5\d\d)|early EOF|reset by peer|hung up unexpectedly"
    r"|Empty reply|transfer closed|unexpected disconnect|too slow"
)
_NOT_SERVED = re.compile(r"not our ref|find remote ref|unadvertised object|no such remote ref|does not support shallow")
_GONE = re.compile(
    r"(?i)not found|error: (?:401|404|410|451)|could not read (?:Username|Password)|authentication failed"
    r"|does not (?:appear to be|exist)|not exported|permission denied \("
)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]*@")


class NotServedError(UnusableError):
    """The remote answered, but will not send what was asked for in this way."""

    @property
    def is_absent(self) -> bool:
        return "not our ref" in self.detail


def run_git(*arguments: str | Path) -> None:
    for wait in (*_WAITS_BEFORE_RETRY, None):
        complaint = _complaint(arguments)
        if complaint is None:
            return
        if _NOT_SERVED.search(complaint):
            raise NotServedError("commit-not-found", complaint)
        is_passing = _PASSING.search(complaint)
        if not is_passing and _GONE.search(complaint):
            raise UnusableError("repository-unavailable", f"It is deleted or private. git said: {complaint}")
        if not is_passing or wait is None:
            raise UnusableError("fetch-failed", f"The next build will try again. git said: {complaint}")
        time.sleep(wait)


def _complaint(arguments: tuple[str | Path, ...]) -> str | None:
    settings = [word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}")]
    environment = {name: value for name, value in os.environ.items() if not _REDIRECTING.fullmatch(name)}
    environment |= {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "SSH_ASKPASS_REQUIRE": "never",
        "LC_ALL": "C",
    }
    environment.pop("SSH_ASKPASS", None)
    # A file, since a pipe would stay open in git's helpers after a time-out.
    with tempfile.TemporaryFile() as log:
        try:
            finished = subprocess.run(
                ["git", *settings, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=environment,
                timeout=limits.GIT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"nothing more within the limit of {limits.GIT_SECONDS} s."
        except FileNotFoundError as error:
            raise UnusableError("fetch-failed", "The git program is not installed.") from error
        log.seek(max(0, log.tell() - 2000))
        return _CREDENTIALS.sub("", " ".join(as_text(log.read()).split()))[-400:] if finished.returncode else None
