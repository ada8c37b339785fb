"""Load a saved adapter onto its base model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rashisa.files import hub
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.soundness import refusing_other_sizes, require_all_matched


def with_adapter(base: Any, adapter: Checkpoint) -> Any:
    """Add the adapter unmerged, since merging into 4-bit or 16-bit weights loses small updates."""
    from peft import PeftConfig, PeftModel  # slow to import

    if not any(map(adapter.file, hub.ADAPTER_WEIGHTS)):
        raise adapter.refusal(f"it has no {hub.ADAPTER_WEIGHTS[0]}.")
    with adapter.reading("adapter"):
        config = PeftConfig.from_pretrained(adapter.source, revision=adapter.revision)
        if config.is_prompt_learning or getattr(config, "alora_invocation_tokens", None):
            raise adapter.refusal("its adapter works on the prompt, and not on the weights alone.")
        config.inference_mode = True
        network = PeftModel(base, config)
        with refusing_other_sizes(adapter):
            report = network.load_adapter(adapter.source, "default", revision=adapter.revision)
    require_all_matched(adapter, report.missing_keys, report.unexpected_keys)
    return network.eval()


@contextmanager
def without_adapter(checkpoint: Checkpoint) -> Iterator[Checkpoint]:
    """Yield the same checkpoint, but without any adapter that is stored beside its weights.

    transformers would load that adapter by itself, and would then not report missing base weights.
    """
    if not checkpoint.file(hub.ADAPTER_CONFIG):
        yield checkpoint
        return
    source = checkpoint.source
    if not Path(source).is_dir():
        source = str(hub.cached(source, hub.fetch(source, checkpoint.revision)))
    with TemporaryDirectory() as links:
        for file in Path(source).iterdir():
            if file.name != hub.ADAPTER_CONFIG:
                Path(links, file.name).symlink_to(file.resolve())
        yield replace(checkpoint, source=links, revision=None, stands_for=checkpoint.source)
