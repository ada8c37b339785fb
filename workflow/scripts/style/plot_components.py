from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.report.figures import write_figures
from rashisa.report.tables import with_origin, write_table
from rashisa.style import figures
from rashisa.style.components import principal_components
from rashisa.style.tables import by_model


def main(
    features: list[Path],
    labels: Labels,
    models: dict[str, str],
    most_sentences: int | None,
    pooled: int,
    component: int,
    seed: int,
    origin: str,
    loadings: Path,
    **files: Path,
) -> None:
    groups = by_model(features, labels, models).group_by("model", maintain_order=True)
    corpora = {name: rows for (name,), rows in groups}
    count = max(component, figures.BOXED_COMPONENTS)
    found = principal_components(corpora, most_sentences, pooled, count, seed)
    write_table(with_origin(found.loadings, origin), loadings)
    write_figures(
        files,
        scatter=figures.scatter_figure(found),
        boxes=figures.box_figure(found),
        loading=figures.loading_figure(found, component),
    )
