"""How a figure is written."""

from pathlib import Path

from matplotlib.figure import Figure

DOTS_PER_INCH = 150


def write_figure(figure: Figure, png: Path, pdf: Path) -> None:
    figure.savefig(png, dpi=DOTS_PER_INCH)
    figure.savefig(pdf, metadata={"CreationDate": None})  # so that equal figures are equal files
