"""The training runs of the conditions. One that sees no reading time serves every measure."""

from rashisa.reading.settings import Reading

ANY_MEASURE = "any"


def training_runs(settings: Reading) -> list[str]:
    """Each is CONDITION@MEASURE@SEED."""
    return [
        f"{condition}@{measure}@{seed}"
        for condition in settings.conditions
        if condition != "untuned"
        for measure in ([ANY_MEASURE] if condition == "text_only" else settings.measures)
        for seed in settings.seeds
    ]


def language_weight(condition: str, multi_task_weight: float) -> float:
    if condition.startswith("multi_task"):
        return multi_task_weight
    return float(condition == "text_only")
