"""The entries of resources/sources.yaml, and the keys with which users bring their own files."""

import codecs
from datetime import date
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rashisa.jobs.settings import Name, Section, Selection

T = TypeVar("T", bound=Section)
_Origin = Literal["people", "model-written", "model-labelled", "simulated"]
_SHORT_ORIGINS = {"model": "model-written", "simulation": "simulated"}
Origin = Annotated[_Origin, BeforeValidator(lambda name: _SHORT_ORIGINS.get(str(name), name))]
UNSTATED, OTHER_VERSION = "the user's own", "another version"
ORIGINS = (*get_args(_Origin), UNSTATED, OTHER_VERSION)
"""Every value that a row's `origin` can have."""
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Source(Section):
    """A data set. Its files are looked for under `data_dir/NAME/`, then `url` or `folder`."""

    credit: str = ""
    licence: str = ""
    version: str | None = None
    origin: Origin | None = None
    licensed: bool = False
    """If true, its text must not be sent to an endpoint, or written to a list of sentences."""
    url: str | None = None
    """Where a public source is downloaded from, with `{file}` for each of `files`."""
    files: dict[str, Sha256 | list[Sha256] | None] = Field(default_factory=dict)
    folder: str | None = None
    """The folder of a sample that comes with the workflow."""
    how_to_get: str | None = None
    """What to tell a user whose tables wait for this source."""

    def checksums(self, file: str) -> list[str]:
        """Return a file's valid checksums. There are several if a server sends several forms."""
        given = self.files[file] or []
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_files_to_download(self) -> Self:
        if self.url and not self.files:
            raise ValueError("a source with a url must list its files")
        return self


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"Python knows no encoding '{name}'") from None


# YAML does not read `true` or `2027-01-02` as text, so convert such values back.
_Value = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, bool | date) else v)]
Codes = dict[_Value, _Value | None]
Patterns = Annotated[Selection[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class _Cells(Section):
    columns: dict[str, str | None] = Field(default_factory=dict)
    """Maps our column names to the file's. None says that the file has no such column."""
    codes: dict[_Value, Codes | _Value | None] = Field(default_factory=dict)
    """Maps the file's values to ours, or a column to such a mapping. None is a missing value."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    decimal: Literal[".", ","] | None = None
    quoted: bool | None = None
    """These three are needed only where a file can be read in two ways."""


class Parsing(_Cells):
    """How one table is read. This is the only part of `OwnFiles` that a job's cache key needs."""

    sheet: str | None = None


AS_DOCUMENTED = Parsing()


class OwnFiles(_Cells):
    """A user's files.

    If a section reads several tables, `files` and `sheet` may be given by table.
    """

    files: Patterns | dict[str, Patterns] | None = None
    file: str | None = None
    """Short for `files` with one name."""
    sheet: str | dict[str, str] | None = None
    origin: Origin | None = None

    def part(self, shape: type[T]) -> T:
        """Return only the settings of one base class, so that a job's key holds no others."""
        return shape(**self.model_dump(include=set(shape.model_fields)))

    def patterns(self, table: str, is_main: bool = True) -> list[str]:
        if isinstance(self.files, dict):
            return self.files.get(table, [])
        return (self.files or ([self.file] if self.file else [])) if is_main else []

    def parsing(self, table: str) -> Parsing:
        sheet = self.sheet.get(table) if isinstance(self.sheet, dict) else self.sheet
        return Parsing(**self.part(_Cells).model_dump(), sheet=sheet)

    def require_tables(self, names: list[str], has_main: bool = True) -> None:
        """Check that `files` and `sheet` name only these tables. A section's validator calls it."""
        by_table = (given for given in (self.files, self.sheet) if isinstance(given, dict))
        is_unnamed = not has_main and self.patterns("")
        if is_unnamed or any(name not in names for given in by_table for name in given):
            raise ValueError(f"give files and sheet by table, among: {', '.join(names)}")


class OwnSource(OwnFiles):
    """A setting that names a source. It may be given as just the source's name."""

    source: Name

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, value: Any) -> Any:
        return {"source": value} if isinstance(value, str) else value
