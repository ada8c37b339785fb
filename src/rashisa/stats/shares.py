"""A share of a count, with its interval."""

from typing import SupportsFloat

from statsmodels.stats.proportion import proportion_confint


def share_columns(name: str, hits: SupportsFloat, total: int) -> dict[str, float | None]:
    """The columns `name`, `name_low` and `name_high`, by Wilson's 95% interval."""
    columns = [name, f"{name}_low", f"{name}_high"]
    if not total:
        return dict.fromkeys(columns)
    values = [float(hits) / total, *proportion_confint(float(hits), total, method="wilson")]
    return dict(zip(columns, map(float, values), strict=True))
