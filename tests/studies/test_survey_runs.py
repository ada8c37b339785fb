"""Further seeds for some runs: which runs there are, and what the tables make of them."""

import polars as pl
import pytest
from pydantic import ValidationError
from support import ROOT

from rashisa.files.documents import read_yaml
from rashisa.survey.distances import MEASURES
from rashisa.survey.figures import step_figure
from rashisa.survey.settings import Survey
from rashisa.survey.tables import RUN, distance_table, step_table


def survey(**changes):
    return Survey(**read_yaml(ROOT / "config/config.yaml", dict)["survey"] | changes)


def test_the_papers_config_has_eight_runs_more_than_the_paper():
    assert len(survey(replicated=None).runs()) == 30
    assert len(set(survey().runs())) == len(survey().runs()) == 38


def test_further_seeds_pass_over_what_is_not_run_and_repeat_no_seed():
    few = {"representations": ["moments", "several"], "seeds": [1]}
    assert survey(**few, noise=["none", "large"]).runs() == [
        ("moments", "none", 1),
        ("moments", "none", 2),
        ("moments", "large", 1),
        ("several", "none", 1),
        ("several", "large", 1),
    ]
    assert len(survey(**few, noise=["large"]).runs()) == 2


@pytest.mark.parametrize("misspelt", [{"representations": ["moment"]}, {"noise": ["non"]}])
def test_a_misspelt_name_among_the_replicated_runs_is_refused(misspelt):
    replicated = {"representations": ["moments"], "noise": ["none"], "seeds": [1]}
    with pytest.raises(ValidationError, match="The nearest valid one is"):
        survey(replicated=replicated | misspelt)


def test_tables_and_figures_average_each_row_over_its_own_seeds():
    l2 = {("none", "0"): 0.1, ("none", "1"): 0.2, ("none", "2"): 0.6, ("small", "0"): 0.4}
    cells = pl.DataFrame(
        dict(zip(RUN, ["moments", *run], strict=True))
        | dict.fromkeys([*MEASURES, "parsed_l2_sum"], value)
        | {"role": role, "cell": cell, "questions": "seen", "estimate": "parsed"}
        | {"step": 1, "n": 7, "unparsed": 0.0}
        for run, value in l2.items()
        for cell, role in enumerate(["validation", "test", "test"])
    )
    table = distance_table(cells, 0)
    assert table.select("noise", "seeds", "n").rows() == [("none", 3, 14), ("small", 1, 14)]
    for column in ["l2", "l2_parsed", "l2_best_checkpoint"]:
        assert table[column].to_list() == pytest.approx([0.3, 0.4])
    lines = step_figure(step_table(cells)).axes[0].lines
    assert [line.get_ydata()[0] for line in lines] == pytest.approx([0.3, 0.4])
