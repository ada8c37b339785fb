"""How many of a run's jobs are done, and how long the others will take."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

# The line that jobs/progress.py writes into a job's log.
OWN_PROGRESS = re.compile(r"(\d+/\d+ [^,\n]+), (\d+) s left$")
LOG_TAIL_BYTES = 300


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@dataclass(frozen=True)
class Running:
    rule: str
    log: str | None
    started: float

    def own_progress(self) -> re.Match[str] | None:
        """A costly job says in its log how far it has got, and how many seconds it still needs."""
        if self.log:
            with suppress(OSError), Path(self.log).open("rb") as file:
                file.seek(max(0, file.seek(0, 2) - LOG_TAIL_BYTES))
                return OWN_PROGRESS.search(file.read().decode(errors="ignore"))
        return None


class Tally:
    """Every `now` is in seconds, from any clock that does not go back."""

    def __init__(self, planned: Mapping[str, int], costly: Collection[str], now: float) -> None:
        """`planned` has the number of jobs of each rule, and `costly` names the costly rules."""
        self.total, self.done, self.failed = sum(planned.values()), 0, 0
        self.running: dict[int, Running] = {}
        self.started, self._costly, self._to_start = now, costly, Counter(planned)
        self._seconds: dict[str, list[float]] = defaultdict(list)

    def start(self, job: int, running: Running) -> None:
        self.running[job] = running
        self._to_start -= Counter([running.rule])

    def finish(self, job: int, now: float) -> None:
        self.done += 1
        if running := self.running.pop(job, None):
            self._seconds[running.rule].append(now - running.started)

    def fail(self, job: int) -> None:
        self.failed += self.running.pop(job, None) is not None

    def seconds_left(self, now: float) -> float | None:
        """None while there is nothing to judge some job by.

        A job is expected to take as long as the other jobs of its rule. Until one of those has
        run, it is expected to take as long as the other costly jobs, or the other cheap ones.
        """
        known = defaultdict(list, {rule: [*each] for rule, each in self._seconds.items()})
        busy, work, longest, unknown = sum(map(sum, known.values())), 0.0, 0.0, []
        for job in self.running.values():
            busy += (spent := now - job.started)
            if own := job.own_progress():
                known[job.rule].append(spent + float(own[2]))
                work, longest = work + float(own[2]), max(longest, float(own[2]))
            else:
                unknown.append((job.rule, spent))
        for rule, spent in unknown + [(rule, 0.0) for rule in self._to_start.elements()]:
            is_costly = rule in self._costly
            alike = known.get(rule) or [
                fmean(each) for name, each in known.items() if (name in self._costly) == is_costly
            ]
            if not alike:
                return None
            # A job that has outlasted the others is expected to need half as long again.
            work += max(fmean(alike) - spent, spent / 2)
        jobs_at_once = max(1, busy / max(1, now - self.started))
        return max(work / jobs_at_once, longest)

    def line(self, now: float) -> str:
        failed = f", {self.failed} failed" if self.failed else ""
        text = f"{self.done} of {self.total} jobs done{failed} in {duration(now - self.started)}"
        if not self.running:
            return f"{text}."
        if left := self.seconds_left(now):
            text += f", about {duration(left)} left"
        oldest, *others = self.running.values()
        detail = f" ({own[1]})" if (own := oldest.own_progress()) else ""
        more = f" and {len(others)} more" if others else ""
        return f"{text}. Running {oldest.rule}{detail}{more}."
