"""Figures 1 to 3 of the paper."""

import matplotlib_fontja  # noqa: F401 (importing it sets a font that has Japanese)
import polars as pl
from matplotlib.figure import Figure

from rashisa.report.figures import look
from rashisa.style.components import Components

BOXED_COMPONENTS = 5
LOADINGS_A_SIDE = 10
# These are the paper's colours.
COLOURS = {"human": "0.45", "lstm": "C0", "transformer": "C2", "rnng": "C3", "cag": "C6"}
OTHER_COLOURS = ["C1", "C4", "C5", "C8", "C9"]


def _colours(components: Components) -> dict[str, str]:
    others = [name for name in components.scores if name not in COLOURS]
    return COLOURS | {name: OTHER_COLOURS[n % len(OTHER_COLOURS)] for n, name in enumerate(others)}


def _name(components: Components, index: int) -> str:
    return f"PC{index + 1} ({components.explained[index]:.1%})"


def scatter_figure(components: Components) -> Figure:
    figure, colours = Figure((7, 5), layout="constrained"), _colours(components)
    axes = figure.add_subplot(xlabel=_name(components, 0), ylabel=_name(components, 1))
    for number, (name, scores) in enumerate(components.scores.items()):
        style = look(number)
        style |= {"color": colours[name], "fillstyle": "none" if number % 2 else "full"}
        axes.plot(*scores[:, :2].T, linestyle="", markersize=4.5, alpha=0.7, label=name, **style)
    figure.legend(loc="outside right center", frameon=False, markerscale=1.5)
    return figure


def box_figure(components: Components) -> Figure:
    figure, colours = Figure((11, 6), layout="constrained"), _colours(components)
    *panels, last = figure.subplots(2, 3).flat
    for index, axes in enumerate(panels):
        columns = [scores[:, index] for scores in components.scores.values()]
        drawn = axes.boxplot(
            columns,
            orientation="horizontal",
            patch_artist=True,
            tick_labels=list(components.scores),
            medianprops={"color": "black"},
            flierprops={"markersize": 2},
        )
        for box, name in zip(drawn["boxes"], components.scores, strict=True):
            box.set_facecolor(colours[name])
        axes.set_title(_name(components, index))
        axes.invert_yaxis()
    last.bar(range(1, len(components.explained) + 1), components.explained, color="0.45")
    last.set(title="Explained variance", xlabel="Component")
    return figure


def loading_figure(components: Components, number: int) -> Figure:
    """The values with the most negative and the most positive weights."""
    ordered = components.loadings.select(
        label=pl.format("{}: {}", pl.col("features").str.replace_all("_", " "), "value"),
        weight=f"PC{number}",
    ).sort("weight")
    shown = pl.concat([ordered.head(LOADINGS_A_SIDE), ordered.tail(LOADINGS_A_SIDE)])
    figure = Figure((9, 6), layout="constrained")
    axes = figure.add_subplot(title=_name(components, number - 1), xlabel="Loading")
    axes.barh(
        range(len(shown)), shown["weight"], color=["C3" if w > 0 else "C0" for w in shown["weight"]]
    )
    axes.set_yticks(range(len(shown)), shown["label"], parse_math=False)
    return figure
