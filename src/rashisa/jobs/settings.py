"""The base of every settings class, and the settings that several studies share."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from rashisa.jobs.errors import InputError

T = TypeVar("T")
NAME_PATTERN = r"^\w[\w.+-]*$"
FOR_THE_SCORECARD = "scorecard"
"""What a study calls the data of its scorecard measure, among the user's data sets."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest valid name, for the end of an error message."""
    closest = get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"The nearest valid one is '{closest[0]}'." if closest else "None is defined."


def require_among(
    names: Iterable[str], valid: Collection[str], complaint: str, lead: str = ""
) -> None:
    for name in names:
        if name not in valid:
            raise ValueError(f"{lead}'{name}' {complaint}. {nearest(name, valid)}")


def require_free(setting: str, names: Collection[str]) -> None:
    if FOR_THE_SCORECARD in names:
        raise ValueError(f"{setting}: the name {FOR_THE_SCORECARD} is taken. Choose another one")


def require_one(**settings: object) -> None:
    if sum(value is not None for value in settings.values()) != 1:
        rest = "other" if len(settings) == 2 else "others"
        raise ValueError(f"set one of {' and '.join(settings)}, and the {rest} to null")


def _describe(error: ValidationError) -> str:
    """Return one line for each invalid value, starting with the setting's dotted name."""
    lines = []
    for problem in error.errors():
        # For a union type, pydantic adds each member type's name to the location. Leave it out.
        where = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem.get("ctx", {}).get("pattern") == NAME_PATTERN:
            cause = "give a short name, such as that of an entry in models"
        if problem["type"] == "too_short":
            fewest = problem["ctx"]["min_length"]
            cause = f"list at least {fewest}" if problem["input"] else "this list must not be empty"
        elif problem["type"] not in {"value_error", "missing"}:
            cause += f", not {problem['input']!r}"
        lines.append(f"  {where}: {cause}" if where else f"  {cause}")
    return "\n".join(lines)


def checked(shape: type[T], values: Any, where: object) -> T:
    try:
        return TypeAdapter(shape).validate_python(values)
    except ValidationError as error:
        raise InputError(f"{where}:\n{_describe(error)}") from None


def refuse_repeats(values: list[T]) -> list[T]:
    for value in values:
        if values.count(value) > 1:
            raise ValueError(f"{value!r} is listed twice")
    return values


# Names become parts of paths.
Name = Annotated[str, Field(pattern=NAME_PATTERN)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Share = Annotated[float, Field(gt=0, lt=1)]
Selection = Annotated[list[T], Field(min_length=1), AfterValidator(refuse_repeats)]


class Section(BaseModel):
    """Validated settings. They must hold no logic, since costly jobs' keys leave this code out."""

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


@dataclass(frozen=True)
class Catalogue:
    """The names in `models`, by kind."""

    causal: list[str]
    masked: list[str]
    blank: list[str]


class Study(Section):
    """A study's section of the config."""

    def check_models(self, catalogue: Catalogue) -> None:
        """Raise a ValueError if a model that it names is not of a kind that it can use."""


def require_models(setting: str, names: Iterable[str], usable: list[str]) -> None:
    require_among(names, usable, "is not a usable entry of models", f"{setting}: ")


class Lora(Section):
    rank: PositiveInt
    alpha: PositiveFloat


class Limits(Section):
    """Limits on the use of an endpoint. They cannot change a reply, so they are not in any key."""

    api_key_variable: str | None = "OPENAI_API_KEY"
    concurrency: PositiveInt = 8
    requests_per_minute: PositiveFloat | None = 500
    most_requests: PositiveInt = 2000


class Endpoint(Section):
    base_url: Annotated[str, Field(pattern=r"^https?://[^@?]+$")]
    limits: Limits = Limits()
