"""Run Snakemake with one line of progress in place of its own account of every job.

`python -m rashisa.app.progress ARGUMENTS` does so from a shell. Snakemake's whole account is still
written to its log in .snakemake/log/.
"""

import logging
import shutil
import sys
import time
from threading import Event, RLock, Thread
from typing import Any

from snakemake.logging import logger

from rashisa.app.graph import COSTLY
from rashisa.app.insides import run_here
from rashisa.app.parts import Parts
from rashisa.app.summary import IS_SUMMARY, summary
from rashisa.app.tally import Running, Tally
from rashisa.app.targets import IS_REPEAT
from rashisa.jobs import failures, frozen

SECONDS_BETWEEN_LOG_LINES = 30
ERASE_LINE = "\r\033[K"
# Snakemake says these of every failed job, and they do not give the cause.
WITHOUT_CAUSE = (
    "Exiting because a job execution failed",
    "At least one job did not complete successfully",
    frozen.VARIABLE,
)


class Display:
    """A filter for Snakemake's messages to the terminal. It lets warnings and errors through."""

    def __init__(self) -> None:
        self.tally: Tally | None = None
        self._lock, self._is_terminal = RLock(), sys.stderr.isatty()
        self._shown = time.monotonic()

    def attach(self, _record: logging.LogRecord) -> bool:
        """A filter for the logger itself, since Snakemake makes its handlers after it starts."""
        for handler in logger.handlers:
            if getattr(handler, "stream", None) in (sys.stdout, sys.stderr):
                handler.addFilter(self)
        return True

    def filter(self, record: logging.LogRecord) -> bool:
        with self._lock:
            self._count(vars(record))
            if is_shown := self._is_shown(record):
                self.erase()
            return is_shown

    def _count(self, fields: dict[str, Any]) -> None:
        event, parts, now = fields.get("event"), Parts.latest, time.monotonic()
        if event == "run_info" and parts and parts.driver.is_real_run:
            rules = parts.driver.graph.rules
            planned = {rule: jobs for rule, jobs in fields["stats"].items() if rule != "total"}
            self.tally = Tally(planned, {n for n in rules if rules[n].command == COSTLY}, now)
        elif self.tally and event == "job_info":
            log = next(iter(fields["log"]), None)
            self.tally.start(fields["jobid"], Running(fields["rule_name"], log, now))
        elif self.tally and event == "job_finished":
            self.tally.finish(fields["job_id"], now)
        elif self.tally and event == "job_error":
            self.tally.fail(fields["jobid"])

    def _is_shown(self, record: logging.LogRecord) -> bool:
        fields, text, parts = vars(record), str(record.msg), Parts.latest
        if fields.get("event") == "job_error":  # The ending gives the causes that it knows.
            return not any(map(failures.cause, fields["log"]))
        if record.levelno >= logging.WARNING:
            return not fields.get(IS_REPEAT) and not any(each in text for each in WITHOUT_CAUSE)
        if not parts or fields.get("event") == "workflow_started":
            return False
        if parts.driver.workflow.executor == "dryrun":  # A dry run is asked for its list of jobs.
            return True
        if fields.get(IS_SUMMARY):
            self._end(text)
        elif text.startswith("Nothing to be done"):  # Snakemake then calls no ending of ours.
            self._end("\n".join(["No job needs to run.", *summary(parts.targets)]))
        return False

    def _end(self, results: str) -> None:
        self.erase()
        if self.tally:
            print(self.tally.line(time.monotonic()), file=sys.stderr)
        self.tally = None
        print(results, flush=True)

    def erase(self) -> None:
        if self.tally and self._is_terminal:
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)

    def show_until(self, ended: Event) -> None:
        """A terminal gets one line that is redrawn. A log gets ever rarer lines as time passes."""
        while not ended.wait(1):
            with self._lock:
                if not (tally := self.tally):
                    continue
                now = time.monotonic()
                pause = max(SECONDS_BETWEEN_LOG_LINES, (now - tally.started) / 10)
                if self._is_terminal:
                    line = tally.line(now)[: shutil.get_terminal_size().columns - 2]
                    print(ERASE_LINE + line, end=" ", file=sys.stderr, flush=True)
                elif now - self._shown >= pause:
                    self._shown = now
                    print(tally.line(now), file=sys.stderr, flush=True)


def run_quietly(arguments: list[str]) -> int:
    """`arguments` are Snakemake's, and the result is its exit status."""
    display, ended = Display(), Event()
    logger.addFilter(display.attach)
    Thread(target=display.show_until, args=[ended], daemon=True).start()
    try:
        return run_here(arguments)
    finally:
        ended.set()
        display.erase()
        logger.removeFilter(display.attach)


if __name__ == "__main__":
    sys.exit(run_quietly(sys.argv[1:]))
