"""One mixed model of Provo's 150,114 rows, beside lme4. It needs Rscript with lme4 on the PATH."""

import subprocess
import timeit

import polars as pl
from timing import DATA

from rashisa.reading.regression import BASELINE, GROUPS
from rashisa.stats.mixed import fit_mixed

ROWS = DATA / "reference/lme4-provo.csv.gz"
REPEATS = 5
LME4 = f"""
suppressMessages(library(lme4))
rows <- read.csv(commandArgs(TRUE)[1])
formula <- log(fpt) ~ {" + ".join(BASELINE)} + (1 | article) + (1 | subj)
timed <- function() system.time(fit <<- lmer(formula, rows, REML = FALSE))[[3]]
seconds <- min(replicate({REPEATS}, timed()))
cat(seconds, sprintf("%.6f", logLik(fit)))
"""


def main() -> None:
    rows = pl.read_csv(ROWS, schema_overrides={"subj": pl.String}).with_columns(pl.col("fpt").log())
    ours = min(
        timeit.repeat(lambda: fit_mixed(rows, "fpt", BASELINE, GROUPS), repeat=REPEATS, number=1)
    )
    seconds, loglik = map(float, subprocess.check_output(["Rscript", "-e", LME4, ROWS]).split())
    if (gap := abs(fit_mixed(rows, "fpt", BASELINE, GROUPS).loglik - loglik)) > 1e-4:
        raise SystemExit(f"lme4 gives another likelihood, by {gap:.2g}.")
    print(f"rashisa {ours:.3f} s, lme4 {seconds:.3f} s, {seconds / ours:.1f}x")


if __name__ == "__main__":
    main()
