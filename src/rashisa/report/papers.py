"""A paper as resources/ describes it: its settings, the layouts of its tables, and its claims."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from rashisa.jobs.settings import Section, Share, require_one

VALUE = "VALUE"
"""The key that tells a table's values apart. It goes last among the columns unless it is a row."""


class Layout(Section):
    title: str
    rows: list[str] = Field(default_factory=list)
    columns: list[str] = Field(default_factory=list)
    values: dict[str, str]
    """Each value column, with its heading."""
    only: dict[str, str] = Field(default_factory=dict)
    """The rows to show."""
    percent: list[str] = Field(default_factory=list)
    digits: int = 3
    """After the point, in percentages too."""
    published: list[list[str | None]] = Field(default_factory=list)
    """The paper's figures as it prints them, below a row of column names."""


class Paper(Section):
    citation: str | None = None
    question: str
    settings: dict[str, Any] = Field(default_factory=dict)
    """Those that its claims rest on, with each model given by its source."""
    always_differs: str | None = None
    tables: dict[str, Layout]
    figures: dict[str, str] = Field(default_factory=dict)


class Claim(Section):
    statement: str
    estimate: str
    """What the estimate is, in words."""
    above: float | None = None
    below: float | None = None
    within: tuple[float, float] | None = None
    """The values that the estimate can take."""
    ours: bool = False
    """Whether it is a claim of rashisa's, and not of the paper."""

    @model_validator(mode="after")
    def _has_one_bound(self) -> Self:
        require_one(above=self.above, below=self.below)
        return self


class StudyClaims(Section):
    claims: dict[str, Claim]
    scope: dict[str, Any] = Field(default_factory=dict)
    """Which rows count as evidence."""


class Criteria(Section):
    error_rate: Share
    correction: Literal["bonferroni", "none"]
    studies: dict[str, StudyClaims]
