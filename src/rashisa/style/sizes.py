"""Check from its number of sentences that a corpus is large enough for stylometry."""

from rashisa.jobs.errors import InputError
from rashisa.style.settings import Stylometry


def require_enough(sentences: int, settings: Stylometry, whose: str = "A side") -> None:
    pooled = max(settings.sentences_per_sample)
    if sentences // pooled < settings.folds:
        raise InputError(
            f"{whose} has {sentences} sentences, which are too few for {settings.folds} folds "
            f"at {pooled} sentences a sample. Lower style.stylometry.sentences_per_sample."
        )
