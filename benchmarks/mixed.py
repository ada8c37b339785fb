"""Time mixed models of Provo and BCCWJ-SPR2 against lme4.

It needs Rscript with lme4 on the PATH.
"""

import subprocess
import tempfile
import timeit

import polars as pl
from timing import DATA

from rashisa.reading.corpus import read_tables
from rashisa.reading.preparation import prepare
from rashisa.reading.settings import Contents
from rashisa.reading.spr2 import read_spr2
from rashisa.stats.mixed import fit_mixed

REPEATS = 3
LME4 = f"""
suppressMessages(library(lme4))
rows <- read.csv(commandArgs(TRUE)[1])
formula <- as.formula(commandArgs(TRUE)[2])
timed <- function() system.time(fit <<- suppressMessages(lmer(formula, rows, REML = FALSE)))[[3]]
seconds <- min(replicate({REPEATS}, timed()))
cat(seconds, sprintf("%.6f", logLik(fit)))
"""


def compare(title: str, rows: pl.DataFrame, time: str, fixed: list[str], groups: list[str]) -> None:
    def fit() -> float:
        return fit_mixed(rows, time, fixed, groups).loglik

    ours = min(timeit.repeat(fit, repeat=REPEATS, number=1))
    formula = f"{time} ~ {' + '.join([*fixed, *(f'(1 | {group})' for group in groups)])}"
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        rows.select(time, pl.col(fixed).cast(pl.Float64), *groups).write_csv(file.name)
        said = subprocess.check_output(["Rscript", "-e", LME4, file.name, formula])
    seconds, loglik = map(float, said.split())
    if (gap := abs(fit() - loglik)) > 1e-4:
        raise SystemExit(f"lme4 gives another likelihood, by {gap:.2g}.")
    print(f"{title}: rashisa {ours:.3f} s, lme4 {seconds:.3f} s, {seconds / ours:.1f}x")


def main() -> None:
    first_pass, self_paced = Contents(measures=["fpt"]), Contents(measures=["self_paced"])
    provo = read_tables(DATA / "provo/words.csv", DATA / "provo/times.csv.gz", first_pass)
    spr2 = read_spr2(DATA / "bccwj-spr2/OW-unmasked.7z")
    for name, tables, contents in [("Provo", provo, first_pass), ("BCCWJ-SPR2", spr2, self_paced)]:
        own = prepare(name, tables, contents, False).regression(contents.measures[0])
        for title, groups in [(name, own.groups), (f"{name} with words", own.word_groups)]:
            compare(title, own.rows, own.measure, own.predictors, groups)


if __name__ == "__main__":
    main()
