"""Every limit on sources. Past one, that input becomes a skip; docs/sources.md lists them."""

from fixmine.errors import UnusableError
from fixmine.limits import MIB

FILE_BYTES = 512 * MIB
TABLE_BYTES = 128 * MIB
YAML_BYTES = 8 * MIB
RECORD_BYTES = 32 * MIB
VALUES_PER_FILE = 20_000_000
RECORDS_PER_FILE = 1_000_000
YAML_NESTING = 100

ARCHIVE_NESTING = 4
# An archive may unpack to FILE_BYTES plus this many times its own size.
UNPACK_RATIO = 100
# What opening a member counts for, so that a flood of empty ones also reaches the limit.
MEMBER_BYTES = 4096

LINE_LENGTH = MIB
LINES_ABOVE_HEADER = 50
UNCLOSED_QUOTES = 100
URL_LENGTH = 2048
ID_LENGTH = 200


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise UnusableError("too-large", f"{what} is larger than the limit of {limit / MIB:g} MiB.")


def require_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UnusableError("too-large", f"It holds more than the limit of {limit:,} {what}.")
