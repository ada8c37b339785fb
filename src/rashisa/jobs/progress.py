"""Report progress as whole log lines, which read well in a file and are silent in a notebook."""

import logging
import time

logger = logging.getLogger("rashisa")
understood = logger.getChild("understood")
"""The logger for how a job read the user's data. `rashisa check` shows these lines too."""
SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, unit: str, total: int, done: int = 0) -> None:
        self.unit, self.total, self.done = unit, total, done
        self._done_at_start = done
        self._started = self._shown = time.monotonic()

    def advance(self, count: int = 1) -> None:
        self.done += count
        now = time.monotonic()
        if self.done >= self.total or now - self._shown >= SECONDS_BETWEEN_LINES:
            self._shown = now
            seconds_each = (now - self._started) / max(1, self.done - self._done_at_start)
            left = seconds_each * max(0, self.total - self.done)
            logger.info("%d/%d %s, %.0f s left", self.done, self.total, self.unit, left)
