"""What the terminal shows while a run goes on, and when it ends."""

import pytest
from report.planted import scorecard_table

from rashisa.app.tally import Running, Tally
from rashisa.report.plain_text import scorecard_lines


def test_the_time_left_follows_the_jobs_of_the_same_kind():
    tally = Tally({"tune": 2, "score": 1, "tabulate": 3}, {"tune", "score"}, now=0)
    tally.start(1, Running("tune", None, 0))
    tally.finish(1, now=100)
    assert tally.seconds_left(100) is None  # No cheap job has run yet.
    tally.start(2, Running("tabulate", None, 100))
    tally.finish(2, now=102)
    assert tally.seconds_left(102) == pytest.approx(100 + 100 + 2 + 2)


def test_a_running_jobs_own_progress_is_read_from_its_log(tmp_path):
    (log := tmp_path / "job.log").write_text(
        "1/8 contexts, 900 s left\n12:00 2/8 contexts, 600 s left\n"
    )
    tally = Tally({"write": 2}, {"write"}, now=0)
    tally.start(1, Running("write", str(log), 0))
    assert (
        tally.line(300)
        == "0 of 2 jobs done in 5 min, about 25 min left. Running write (2/8 contexts)."
    )


def test_the_scorecard_is_aligned_and_gives_the_reason_for_a_blank():
    rows = scorecard_table().cast(str).fill_null("").to_dicts()
    *table, reason = scorecard_lines(rows)
    assert table[0] == "lab/日本語-1b"
    assert table[2].split() == [
        "misuse",
        "correlation",
        "0.100",
        "[0.000,",
        "0.200]",
        "0.000",
        "0.900",
        "40",
    ]
    assert {line.index("0.900") for line in table if "0.900" in line} == {
        table[1].index("People") + 1
    }
    (blank,) = (line for line in table if line.endswith("(1)"))
    assert blank.split()[:3] == ["style", "accuracy", "-"]
    assert reason == "(1) A masked model cannot generate text."
