"""Plot the L2 distance against the noise level, and against the training step."""

import polars as pl
from matplotlib.figure import Figure

from rashisa.report.figures import dashes, in_words, look, say_if_empty
from rashisa.survey.estimates import exact_if_available
from rashisa.survey.tables import mean_of_all

STYLES = {"exact": ":"}


def noise_figure(distance: pl.DataFrame) -> Figure:
    panels = distance.partition_by("questions", as_dict=True)
    figure = Figure((4 * len(panels) + 3, 4), layout="constrained")
    names = distance["representation"].unique(maintain_order=True).to_list()
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for axes, ((questions,), panel) in zip(grid.flat, panels.items(), strict=True):
        axes.set(title=f"{questions} questions", xlabel="Noise", ylabel="L2 distance")
        say_if_empty(axes, panel["l2"])
        for (name, kind), line in panel.group_by("representation", "estimate", maintain_order=True):
            own, style = look(names.index(name)), STYLES.get(kind, "-")
            noise, label = line["noise"].to_list(), f"{in_words(name)}, {kind}"
            axes.plot(noise, line["l2"], linestyle=style, markersize=5, label=label, **own)
            axes.vlines(noise, line["l2_low"], line["l2_high"], color=own["color"], alpha=0.3)
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside right center", frameon=False)
    return figure


def step_figure(steps: pl.DataFrame) -> Figure:
    """Each point is the mean over seeds. The exact estimate is used where there is one."""
    rows = exact_if_available(steps, "representation")
    means = rows.group_by("questions", "representation", "noise", "step", maintain_order=True)
    curves = means.agg(mean_of_all("l2")).sort("step", maintain_order=True)
    sets, names = (rows[key].unique(maintain_order=True) for key in ("questions", "representation"))
    levels = rows["noise"].unique(maintain_order=True).to_list()
    figure = Figure((2.1 * len(names) + 1.8, 2.4 * len(sets) + 0.4), layout="constrained")
    grid = figure.subplots(len(sets), len(names), sharex=True, sharey="row", squeeze=False)
    for panels, questions in zip(grid, sets, strict=True):
        panels[0].set_ylabel(f"L2, {questions} questions")
        for axes, name in zip(panels, names, strict=True):
            axes.set_title(in_words(name), fontsize="medium")
            lines = curves.filter(questions=questions, representation=name)
            say_if_empty(axes, lines["l2"])
            for (noise,), line in lines.group_by("noise", maintain_order=True):
                own = look(at := levels.index(noise)) | {"linestyle": dashes(at)}
                axes.plot(line["step"], line["l2"], markersize=4, label=noise, **own)
    figure.supxlabel("Training step")
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside right center", frameon=False, title="Noise")
    return figure
