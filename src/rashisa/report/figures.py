"""How a figure is written, and how its series are told apart."""

from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOTS_PER_INCH = 150
MARKERS, DASHES = "os^DvPX<>*", ["-", "--", ":", "-."]


def look(number: int) -> dict[str, Any]:
    """Each series has a marker of its own besides its colour, so that grey print is readable."""
    return {"marker": MARKERS[number % len(MARKERS)], "color": f"C{number % 10}"}


def dashes(number: int) -> Any:
    return DASHES[number % len(DASHES)]


def in_words(name: str) -> str:
    """A name from a table, for a title or a legend. A dollar sign would start a formula."""
    return name.replace("_", " ").replace("$", r"\$")


def say_if_empty(axes: Axes, values: pl.Series) -> None:
    """An empty panel would otherwise look like a fault in the drawing."""
    if not values.count():
        axes.text(0.5, 0.5, "no value", transform=axes.transAxes, ha="center", backgroundcolor="w")


def write_figures(files: dict[str, Path], **figures: Figure) -> None:
    """`files` holds NAME_png and NAME_pdf for each figure, as a rule's `figures()` names them."""
    for name, figure in figures.items():
        figure.savefig(files[f"{name}_png"], dpi=DOTS_PER_INCH)
        # The file gets no date, so that equal figures are equal files.
        figure.savefig(files[f"{name}_pdf"], metadata={"CreationDate": None})
