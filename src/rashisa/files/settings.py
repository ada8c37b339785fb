"""The entries of resources/sources.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rashisa.jobs.settings import Section

Origin = Literal["people", "model-written", "model-labelled", "simulated"]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Source(Section):
    """A data set. Its files are looked for under `data_dir/NAME/`, then `url` or `folder`."""

    credit: str
    licence: str
    version: str | None = None
    origin: Origin = "people"
    licensed: bool = False
    """Its text may go neither to an endpoint nor into a list of sentences."""
    url: str | None = None
    """Where a public source is downloaded from, with `{file}` for each of `files`."""
    files: dict[str, Sha256 | list[Sha256] | None] = Field(default_factory=dict)
    folder: str | None = None
    """Where a sample that ships with the workflow lies."""
    how_to_get: str | None = None
    """What to tell a user whose tables wait for this source."""

    def checksums(self, file: str) -> list[str]:
        """Several where a server sends one file in several forms."""
        given = self.files[file] or []
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_a_way_to_get_it(self) -> Self:
        if not (self.url or self.folder or self.how_to_get):
            raise ValueError("give a url, a folder or how_to_get")
        if self.url and not self.files:
            raise ValueError("a source with a url must list its files")
        return self
