"""A paper as resources/ describes it: its settings, the layouts of its tables, and its claims."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from rashisa.jobs.settings import Section, Share, require_one

VALUE = "VALUE"
"""The key that tells a table's values apart. It goes last among the columns unless it is a row."""


class Plot(Section):
    """What the page draws above a long table that has no figure of its own."""

    value: str
    only: dict[str, str] = Field(default_factory=dict)
    """The rows to draw."""
    most_rows: PositiveInt = 20
    """In each panel."""


class Layout(Section):
    title: str
    rows: list[str] = Field(default_factory=list)
    columns: list[str] = Field(default_factory=list)
    values: dict[str, str | None]
    """Each value column with its heading. A plain list takes the headings from docs/terms.md."""
    only: dict[str, str] = Field(default_factory=dict)
    """The rows to show."""
    percent: list[str] = Field(default_factory=list)
    digits: int = 3
    """After the point, in percentages too."""
    figure: str | None = None
    """The study's figure that the page shows above the table."""
    plot: Plot | None = None
    published: list[list[str | None]] = Field(default_factory=list)
    """The paper's figures as it prints them, below a row of column names."""

    @field_validator("values", mode="before")
    @classmethod
    def _from_a_list(cls, values: Any) -> Any:
        return dict.fromkeys(values) if isinstance(values, list) else values

    @property
    def on_top(self) -> list[str]:
        """The keys that tell the columns apart."""
        if VALUE in self.rows or (self.columns and len(self.values) == 1):
            return self.columns
        return [*self.columns, VALUE]


class Caption(Section):
    """Of a figure. Its title alone will do."""

    title: str
    note: str | None = None
    """How to read it."""
    terms: list[str] = Field(default_factory=list)
    """The columns that it draws. The page defines them and their values below it."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_title(cls, value: Any) -> Any:
        return {"title": value} if isinstance(value, str) else value


class Paper(Section):
    citation: str | None = None
    question: str
    settings: dict[str, Any] = Field(default_factory=dict)
    """Those that its claims rest on, with each model given by its source."""
    also_shown: list[str] = Field(default_factory=list)
    """Further settings whose values the page gives, since the deviations refer to them."""
    always_differs: str | None = None
    tables: dict[str, Layout]
    figures: dict[str, Caption] = Field(default_factory=dict)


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
