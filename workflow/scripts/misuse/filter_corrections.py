import json
from pathlib import Path

import polars as pl

from rashisa.misuse.decisions import decide
from rashisa.misuse.filters import apply_filters
from rashisa.misuse.settings import Decision, Filter
from rashisa.report.tables import with_origin, write_table


def main(
    corrections: Path,
    counts: Path,
    choice: Path,
    verdicts: list[Path],
    decision: Decision,
    filters: Filter,
    terms: dict[str, str],
    cognitive: Path,
    dataset: Path,
    funnel: Path,
) -> None:
    decided = decide(pl.read_parquet(verdicts).sort("id"), decision)
    errors = pl.read_parquet(corrections).join(
        decided.filter("cognitive"), "id", "semi", maintain_order="left"
    )
    errors.write_parquet(cognitive)
    kept, filtered = apply_filters(errors.drop("sentence"), filters)
    by = "model-labelled by {model} ({format}), picked by {picked_by}".format(
        **json.loads(choice.read_bytes())
    )
    kept.write_parquet(dataset, metadata=terms | {"labels": by})
    classified = {"classified": decided["cognitive"].count(), "cognitive": len(errors)}
    steps = json.loads(counts.read_bytes()) | classified | filtered
    table = pl.DataFrame({"step": list(steps), "rows": list(steps.values())})
    write_table(with_origin(table, f"{terms['origin']}; {by}"), funnel)
