"""Where a model's files are, and what its config.json says. Nothing here imports torch."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors import SafetensorError

from rashisa.files import hub
from rashisa.jobs.errors import InputError

NOT_TUNABLE = "an adapter can be scored, but not tuned further. Merge it into its base first."


@dataclass(frozen=True)
class Checkpoint:
    source: str
    """A folder, or a name on the hub."""
    revision: str | None = None
    trust_remote_code: bool = False
    stands_for: str | None = None
    """The name to show in messages, if `source` is a temporary folder."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", str(Path(self.source).expanduser()))

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments for transformers' `from_pretrained`."""
        return {"revision": self.revision, "trust_remote_code": self.trust_remote_code}

    def refusal(self, cause: str) -> InputError:
        return InputError(f"The model {self.stands_for or self.source} cannot be used: {cause}")

    @contextmanager
    def reading(self, part: str) -> Iterator[None]:
        """Turn a library's error about the files into an InputError that names the model."""
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError, KeyError, SafetensorError, UnpicklingError) as error:
            # Cut off the list of every known architecture, which transformers appends.
            cause = str(error).partition("\nModel type should be")[0]
            raise self.refusal(f"its {part} cannot be loaded. {cause}") from error
        except RuntimeError as error:
            # torch has no error class of its own for a damaged file.
            if "PytorchStreamReader" not in str(error):
                raise
            raise self.refusal(f"its {part} cannot be loaded. The file is damaged.") from error

    def file(self, name: str) -> Path | None:
        if (folder := Path(self.source)).is_dir():
            return folder / name if (folder / name).is_file() else None
        try:
            return Path(hf_hub_download(self.source, name, revision=self.revision))
        except EntryNotFoundError:
            return None
        except (OSError, ValueError) as error:
            cause = f"it is not a folder, and the hub does not give it ({type(error).__name__})."
            raise self.refusal(cause) from error

    def stored_config(self) -> dict[str, Any]:
        """config.json as it is written, without the defaults that a config class fills in."""
        file = self.file(hub.CONFIG)
        with self.reading(hub.CONFIG):
            return dict(json.loads(file.read_bytes())) if file else {}

    def whole(self) -> "Checkpoint":
        """Return the checkpoint with the full weights: an adapter's base, or else this one."""
        base = hub.base_of(self.source, self.revision)
        if base is None:
            return self
        if hub.base_of(*base):
            raise self.refusal(f"its base {base[0]} is an adapter too. Merge that one first.")
        return replace(self, source=base[0], revision=base[1])

    def is_masked(self) -> bool:
        """Whether config.json describes a masked model such as BERT."""
        config = self.whole().stored_config()
        heads = "".join(config.get("architectures") or [])
        return ("ForMaskedLM" in heads or "ForPreTraining" in heads) and not config.get(
            "is_decoder"
        )

    def quantisation(self) -> dict[str, Any]:
        """Return the config's quantisation settings, which are empty for unquantised weights."""
        return self.stored_config().get("quantization_config") or {}

    def require_loadable_as(self, dtype: str) -> None:
        stored = self.quantisation()
        is_nf4 = stored.get("load_in_4bit") and stored.get("bnb_4bit_quant_type") == "nf4"
        if dtype == "nf4" and stored and not is_nf4:
            raise self.refusal(
                f"its weights are already quantised ({stored.get('quant_method')}), so they "
                "cannot be loaded as nf4. Set the dtype to auto."
            )
