"""What is kept for an independent check of label quality: never labelled, trained on or tuned to."""

import re

PROJECTS = re.compile(
    r"(?i)/(?:freerdp|krb5|openimageio|oiio|libraw|redis|tomcat\d*|uaa|vyper|rdiffweb|sydent|argo-cd|openfga"
    r"|parse-server)(?:\.git)?/?$"
)
_BACKPORT_OF_RESERVED = re.compile(r"(?i)(?:cherry.?pick|backport|upstream)\D{0,40}\b[0-3][0-9a-f]{6,39}\b")


def is_reserved_commit(repo: str, commit: str) -> bool:
    return commit[0] in "0123" or PROJECTS.search(repo) is not None


def says_it_is_a_reserved_backport(message: str) -> bool:
    return _BACKPORT_OF_RESERVED.search(message) is not None
