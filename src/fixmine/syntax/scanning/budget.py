"""How much work one file may cost."""

import time

from fixmine import limits
from fixmine.errors import UnusableError

_TICKS_PER_CLOCK_READING = 256


class Budget:
    def __init__(self, code: bytes) -> None:
        self._deadline = time.process_time() + limits.PARSE_SECONDS
        self._ticks = 0
        self._bytes_left = limits.REREAD_TIMES * len(code) + limits.REREAD_BYTES

    def tick(self) -> None:
        self._ticks += 1
        if not self._ticks % _TICKS_PER_CLOCK_READING:
            self._check_clock()

    def reread(self, size: int) -> None:
        """Pay for bytes that are read more than once, which keeps the time linear."""
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise UnusableError("unparsable", "Too many of its braces or `#if` arms do not balance.")
        self._check_clock()

    def _check_clock(self) -> None:
        if time.process_time() > self._deadline:
            raise UnusableError("parse-time", f"Parsing it took over the limit of {limits.PARSE_SECONDS} s.")
