"""The base of every settings class, and the settings that several studies share."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

T = TypeVar("T")


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message that refuses `name`."""
    closest = get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"The nearest valid one is '{closest[0]}'." if closest else "None is defined."


def describe(error: ValidationError) -> str:
    """One line for each refused value, led by its dotted name."""
    lines = []
    for problem in error.errors():
        where = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] not in {"value_error", "missing"}:
            cause += f", not {problem['input']!r}"
        lines.append(f"  {where}: {cause}" if where else f"  {cause}")
    return "\n".join(lines)


def _refuse_repeats(values: list[T]) -> list[T]:
    for value in values:
        if values.count(value) > 1:
            raise ValueError(f"{value!r} is listed twice")
    return values


# Names become parts of paths.
Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Share = Annotated[float, Field(gt=0, lt=1)]
Selection = Annotated[list[T], Field(min_length=1), AfterValidator(_refuse_repeats)]


class Section(BaseModel):
    """Checked values. It holds no logic, because costly jobs' keys leave settings classes out."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            problems = [
                f"unknown key '{key}'. {nearest(str(key), cls.model_fields)}"
                for key in values
                if key not in cls.model_fields
            ]
            if problems:
                raise ValueError(" Also: ".join(problems))
        return values


class Lora(Section):
    rank: PositiveInt
    alpha: PositiveFloat


class Limits(Section):
    """How an endpoint is used. None of it changes a reply, so none of it is in a key."""

    api_key_variable: str | None = "OPENAI_API_KEY"
    concurrency: PositiveInt = 8
    requests_per_minute: PositiveFloat | None = 500
    most_requests: PositiveInt = 2000


class Endpoint(Section):
    base_url: Annotated[str, Field(pattern=r"^https?://[^@?]+$")]
    limits: Limits = Limits()
