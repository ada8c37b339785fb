# Each study writes STUDY/measures/MODEL.parquet, and the scorecard only gathers those files.
from rashisa.app.scorecard import Entries

SCORECARD, entries = f"{RESULTS}/scorecard", Entries(driver.graph)
HAS_PAIRS = len(entries.places) > 1


if entries.places:

    rule gather_scorecard:
        input:
            measures=entries.measures,
        output:
            **figures(SCORECARD, "scorecard", *["curves"] * entries.has_series),
            **({"paired": f"{SCORECARD}/tables/differences.csv"} if HAS_PAIRS else {}),
            table=f"{SCORECARD}/tables/scorecard.csv",
        params:
            measured=entries.measured,
            entries=entries.entries,
        shell:
            CHEAP


rule scorecard:
    input:
        entries.required,
        targets.tables("scorecard"),
